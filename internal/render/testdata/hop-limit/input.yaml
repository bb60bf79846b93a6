apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: implicit
spec:
  amiFamily: Bottlerocket
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: strict
spec:
  amiFamily: Bottlerocket
  metadataOptions:
    httpPutResponseHopLimit: 1
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: partial
spec:
  amiFamily: Bottlerocket
  metadataOptions:
    httpTokens: optional
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: already-v1
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
