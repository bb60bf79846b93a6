resources: [nodes.yaml]
replacements:
  - source: {kind: Provisioner, fieldPath: spec.weight}
    targets:
      - select: {kind: Provisioner}
        fieldPaths: [spec.ttlSecondsAfterEmpty]
