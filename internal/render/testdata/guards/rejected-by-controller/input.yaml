apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: main
spec:
  role: nodes
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  subnetSelectorTerms: [{tags: {}}]
  securityGroupSelectorTerms: [{id: sg-1}]
  kubelet:
    clusterDNS: [10.0.0.10, 10.0.0.11]
    podsPerCore: 4
