apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: toml}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [settings.kubernetes]
    max-pods = 110
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: differs}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {maxPods: 50}
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {config: {maxPods: 110}}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-same}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {maxPods: 110}
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {config: {maxPods: 110}}}
