apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: arn}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  role: arn:aws:iam::111122223333:role/eks/node
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  role: node
