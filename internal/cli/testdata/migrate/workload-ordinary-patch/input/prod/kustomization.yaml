resources: [../base]
patches:
- path: p.yaml
namePrefix: prod-
namespace: shop
