apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: refused}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  instanceProfile: arn:aws:iam::111122223333:instance-profile/node
  tags: {"aws:owner": web}
  metadataOptions: {httpEndpoint: disabled}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  instanceProfile: node
  tags: {aws-owner: web}
