apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiFamily: AL2
  instanceProfile: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {purpose: nodes}}]
  amiSelectorTerms: [{tags: {flavour: "gpu"}, owner: self}, {tags: {flavour: "gpu"}, owner: amazon}, {tags: {flavour: "plain"}, owner: self}, {tags: {flavour: "plain"}, owner: amazon}]
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
