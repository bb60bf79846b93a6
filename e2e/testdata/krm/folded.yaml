apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: converted
spec:
  amiFamily: Bottlerocket
  role: nodes
  userData: >
    [settings]
      motd = 'hi'
    [other]
  subnetSelectorTerms: [{id: subnet-0abc}]
  securityGroupSelectorTerms: [{id: sg-0abc}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: current
spec:
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  role: nodes
  userData: >
    [settings]
      motd = 'hi'
    [other]
  subnetSelectorTerms: [{id: subnet-0abc}]
  securityGroupSelectorTerms: [{id: sg-0abc}]
