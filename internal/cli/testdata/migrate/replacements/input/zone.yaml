source: {kind: ConfigMap, fieldPath: data.zone}
targets:
  - select: {kind: Provisioner, name: api}
    fieldPaths:
      - spec.requirements.[key=topology.kubernetes.io/zone].values.0
