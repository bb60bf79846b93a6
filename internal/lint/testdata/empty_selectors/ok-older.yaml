apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: older}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  subnetSelectorTerms: [{tags: {}}]
  securityGroupSelectorTerms: [{tags: {}}, {id: sg-1}]
