resources: [../base]
patches:
  - path: taints.yaml
  - target: {name: api}
    patch: |-
      - {op: add, path: /spec/limits, value: {resources: {cpu: 8}}}
