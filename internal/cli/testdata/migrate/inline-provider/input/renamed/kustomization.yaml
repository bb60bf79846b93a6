resources: [../base]
patches:
  - target: {kind: Provisioner, name: jobs}
    patch: |-
      - {op: replace, path: /metadata/name, value: batch}
