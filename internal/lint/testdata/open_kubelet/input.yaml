# version=1.15.0
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bottlerocket}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  kubelet: {podsPerCore: 4, clusterDNS: [10.0.0.10, 10.0.0.11]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: negative}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {evictionHard: {memory.available: -1Gi}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {podsPerCore: 4, clusterDNS: [10.0.0.10, 10.0.0.11]}
