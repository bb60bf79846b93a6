resources: [pools.yaml]
