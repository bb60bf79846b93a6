apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  instanceProfile: nodes
  subnetSelector: {tier: private}
  securityGroupSelector: {purpose: nodes}
  launchTemplate: lt
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
