resources: [nodes.yaml, cluster.yaml]
replacements:
  - source: {kind: ConfigMap, fieldPath: data.tier}
    targets:
      - select: {kind: AWSNodeTemplate}
        fieldPaths: [spec.subnetSelector.tier]
