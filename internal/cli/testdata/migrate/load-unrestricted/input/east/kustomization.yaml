resources: [../common/nodes.yaml]
patches:
  - path: ../common/weight.yaml
