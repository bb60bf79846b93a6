patches:
  - target: {kind: EC2NodeClass}
    patch: |
      - {op: replace, path: /spec/amiFamily, value: AL2023}
      - {op: add, path: /spec/kubelet/maxPods, value: 20}
      - {op: remove, path: /spec/subnetSelectorTerms/0}
  - target: {kind: NodePool}
    patch: |
      - {op: replace, path: /spec/template/spec/expireAfter, value: 24h}
      - {op: remove, path: /spec/template/spec/taints}
      - {op: replace, path: /spec/limits/cpu, value: 8}
  - target: {kind: NodeClaim}
    patch: |
      - {op: remove, path: /spec/requirements/0}
  - target: {kind: NodePool, group: container.gcp.upbound.io}
    patch: |
      - {op: remove, path: /spec/providerRef}
      - {op: remove, path: /spec/labels}
note: '{{ .Values.pool.spec.disruption.expireAfter }} and .spec.taints of a Node'
