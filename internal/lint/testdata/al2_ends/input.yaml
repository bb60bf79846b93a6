# kubeVersion=1.33
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: old}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
