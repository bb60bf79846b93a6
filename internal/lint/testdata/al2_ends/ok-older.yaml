# kubeVersion=1.32
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: old}
spec:
  amiSelectorTerms: [{alias: "al2@latest"}]
