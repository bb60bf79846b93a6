resources: [nodes.yaml, cluster.yaml]
replacements:
  - source: {kind: ConfigMap, name: cluster, fieldPath: data.tier}
    targets:
      - select:
          kind: AWSNodeTemplate
        fieldPaths:
          - spec.subnetSelector.tier # the subnets' tag
          - spec.tags.[example.com/tier]
        options:
          create: true
  - path: zone.yaml
