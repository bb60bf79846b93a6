apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: ubuntu
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: Ubuntu
  amiSelectorTerms: [{id: ami-1, owner: self}, {name: jammy}]
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: ubuntu-disks
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: Ubuntu
  amiSelectorTerms: [{id: ami-1}]
  blockDeviceMappings: []
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: pinned
  annotations:
    compatibility.karpenter.k8s.aws/v1-alias-version: v20240807
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: AL2023
  userData: |
    kind: NodeConfig
