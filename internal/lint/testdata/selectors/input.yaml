apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: old-forms}
spec:
  amiSelectorTerms: [{name: ami-0123456789abcdef0}]
  subnetSelectorTerms: [{id: "subnet-01,subnet-02"}]
  securityGroupSelectorTerms: [{tags: {aws-ids: sg-01}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  subnetSelectorTerms: [{id: subnet-01}, {id: "${A}, ${B}"}]
  securityGroupSelectorTerms: [{name: sg-nodes}, {tags: {"aws:eks:cluster-name": one}}]
