apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec: {version: "1.14.1"}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: careful
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: stated}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: hasty
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: main
spec:
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: stated
spec:
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
  kubelet: {maxPods: 58}
  metadataOptions: {httpPutResponseHopLimit: 2}
