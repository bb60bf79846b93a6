resources: [../common/nodes.yaml]
patches:
  - path: ../common/weight.yaml
  - target: {kind: Provisioner, name: retired}
    patch: |-
      - {op: remove, path: /spec/limits}
