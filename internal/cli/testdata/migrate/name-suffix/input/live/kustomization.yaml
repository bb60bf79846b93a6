resources: [../base]
nameSuffix: -live
namespace: nodes
patches:
  - path: api.yaml
