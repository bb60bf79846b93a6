resources: [../base]
patches:
  - path: pinned.yaml
  - target: {kind: Deployment}
    patch: |-
      - op: replace
        path: /spec/template/spec/nodeSelector/karpenter.sh~1provisioner-name
        value: live
