resources: [../pools, shop.yaml]
commonLabels: {team: web}
commonAnnotations: {owner: web}
images:
  - {name: shop, newName: registry.example.com/shop, newTag: "1"}
replicas:
  - {name: shop, count: 2}
patches:
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 5}]'
