apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec: {version: "0.37.8"}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: careful
spec:
  template:
    spec:
      nodeClassRef: {name: stated}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
      kubelet: {maxPods: 58}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: hasty
spec:
  template:
    spec:
      nodeClassRef: {name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: main
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: stated
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
