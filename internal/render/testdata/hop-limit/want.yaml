apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: implicit
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: strict
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  metadataOptions:
    httpPutResponseHopLimit: 1
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: partial
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  metadataOptions:
    httpTokens: optional
    httpPutResponseHopLimit: 2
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
