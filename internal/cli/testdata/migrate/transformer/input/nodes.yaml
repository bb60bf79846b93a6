apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  providerRef:
    name: nodes
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: nodes
spec:
  amiFamily: Bottlerocket
  instanceProfile: node-profile
  subnetSelector:
    tier: sandbox
  securityGroupSelector:
    role: node
