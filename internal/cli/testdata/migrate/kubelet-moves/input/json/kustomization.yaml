resources: [../base]
patches:
  - target: {kind: NodePool}
    patch: |-
      - op: add
        path: /spec/template/spec/kubelet
        value:
          maxPods: 30
      - op: replace
        path: /spec/disruption/expireAfter
        value: Never
