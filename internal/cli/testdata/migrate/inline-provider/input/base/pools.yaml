apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  provider:
    amiFamily: Bottlerocket
    instanceProfile: node-profile
    subnetSelector:
      tier: sandbox
    securityGroupSelector:
      role: node
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: jobs
spec:
  provider:
    amiFamily: Bottlerocket
    instanceProfile: node-profile
    subnetSelector:
      tier: sandbox
    securityGroupSelector:
      role: node
