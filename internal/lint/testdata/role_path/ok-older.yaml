# version=1.6.3
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: older}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  role: eks/node
