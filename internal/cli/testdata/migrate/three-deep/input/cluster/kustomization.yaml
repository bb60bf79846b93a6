resources: [../region]
namePrefix: blue-
patches:
  - path: limits.yaml
patchesJson6902:
  - target: {group: karpenter.sh, version: v1alpha5, kind: Provisioner, name: jobs}
    path: consolidate.json
