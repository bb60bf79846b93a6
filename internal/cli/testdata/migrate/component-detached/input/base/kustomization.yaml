resources: [n.yaml]
