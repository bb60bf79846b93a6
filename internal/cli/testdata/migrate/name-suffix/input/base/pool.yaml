apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
  namespace: karpenter
spec:
  provider:
    amiFamily: Bottlerocket
    instanceProfile: node-profile
    subnetSelector:
      tier: sandbox
    securityGroupSelector:
      role: node
