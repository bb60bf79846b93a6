apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: running}
spec:
  role: nodes
  amiSelectorTerms:
    - alias: "bottlerocket@latest" # reviewed each month
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: unapplied}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@latest}]
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
