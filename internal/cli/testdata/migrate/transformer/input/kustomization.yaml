resources: [nodes.yaml]
transformers: [pin.yaml]
patches:
  - target: {kind: Provisioner}
    patch: |-
      - {op: add, path: /metadata/annotations/owner, value: platform}
