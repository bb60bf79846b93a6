apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: old}
spec: {amiSelectorTerms: [{alias: al2023@v20240213}]}
