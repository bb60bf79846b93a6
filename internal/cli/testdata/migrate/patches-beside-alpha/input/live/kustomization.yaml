resources: [../base]
patchesStrategicMerge:
  - pool.yaml
  - subnets.yaml
