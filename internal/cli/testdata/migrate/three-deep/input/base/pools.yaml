apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
  labels:
    tier: front
spec:
  providerRef:
    name: nodes
  requirements:
    - key: topology.kubernetes.io/zone
      operator: In
      values: [eu-west-1a]
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: jobs
spec:
  providerRef:
    name: nodes
  requirements:
    - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
    - {key: kubernetes.io/os, operator: In, values: [linux]}
