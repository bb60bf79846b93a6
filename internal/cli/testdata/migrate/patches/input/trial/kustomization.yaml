resources: [../base]
patches:
  - target: {kind: Provisioner, name: api}
    patch: |-
      # Capacity is cheaper here.
      - op: replace
        path: /spec/requirements/0/values
        value: [eu-north-1a, eu-north-1b]
