apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: older}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  kubelet: {podsPerCore: 4, clusterDNS: [10.0.0.10, 10.0.0.11]}
