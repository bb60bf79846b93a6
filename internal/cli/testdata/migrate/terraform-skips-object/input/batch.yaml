apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: batch
spec:
  provider:
    amiFamily: Bottlerocket
    instanceProfile: node-profile
    subnetSelector: {tier: private}
    securityGroupSelector: {role: node}
