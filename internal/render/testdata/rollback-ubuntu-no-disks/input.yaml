apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: ubuntu
  annotations:
    compatibility.karpenter.k8s.aws/v1beta1-ubuntu: amiFamily
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: AL2
  amiSelectorTerms: [{id: ami-1}]
