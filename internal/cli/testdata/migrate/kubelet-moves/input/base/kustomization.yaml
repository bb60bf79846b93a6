resources: [class.yaml, pool.yaml]
