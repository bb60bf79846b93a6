resources: [../base]
patches:
  - path: pods.yaml
