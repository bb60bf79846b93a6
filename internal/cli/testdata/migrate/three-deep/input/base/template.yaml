# Each region names its own profile.
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: nodes
spec:
  amiFamily: Bottlerocket
  subnetSelector:
    tier: sandbox
  securityGroupSelector:
    role: node
