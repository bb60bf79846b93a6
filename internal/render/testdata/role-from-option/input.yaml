apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  providerRef:
    name: shared
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  amiFamily: Bottlerocket
  subnetSelector:
    tier: private
  securityGroupSelector:
    purpose: nodes
