resources: [pool.yaml]
