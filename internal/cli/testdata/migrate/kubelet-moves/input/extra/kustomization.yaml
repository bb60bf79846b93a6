resources:
  - ../base
  - pool.yaml
