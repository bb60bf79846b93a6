resources: [d.yaml]
