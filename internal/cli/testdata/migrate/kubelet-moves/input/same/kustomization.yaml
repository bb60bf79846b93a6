resources: [../base]
patches:
  - target: {kind: NodePool}
    path: weight.yaml
