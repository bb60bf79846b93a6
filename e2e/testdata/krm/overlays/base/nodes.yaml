apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  providerRef:
    name: nodes
  kubeletConfiguration:
    maxPods: 58
  requirements:
    - key: topology.kubernetes.io/zone
      operator: In
      values: [eu-central-1a]
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: nodes
spec:
  instanceProfile: nodes
  subnetSelector:
    size: small
  securityGroupSelector:
    purpose: nodes
