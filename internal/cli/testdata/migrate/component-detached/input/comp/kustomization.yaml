apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: NodePool}
  patch: |
    - op: replace
      path: /spec/disruption/expireAfter
      value: 24h
- target: {kind: NodePool}
  patch: |
    - op: replace
      path: /spec/limits/cpu
      value: 50
- target: {kind: NodePool, version: v1beta1}
  path: pods.yaml
- target: {kind: EC2NodeClass}
  patch: |
    - {op: replace, path: /spec/amiFamily, value: AL2023}
- target: {kind: EC2NodeClass}
  patch: |
    - {op: replace, path: /spec/amiSelectorTerms, value: [{alias: al2023@latest}]}
- target: {group: hypershift.openshift.io, kind: NodePool}
  patch: |
    - {op: remove, path: /spec/disruption/expireAfter}
components: [../inner]
