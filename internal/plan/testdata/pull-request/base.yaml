apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec: {version: "1.14.1"}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: tainted
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: loosened
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
  limits: {cpu: 100, memory: 400Gi}
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 10m
    budgets: [{nodes: "1"}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: old-name
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
  weight: 5
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: same
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: new-image
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: images}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: orphan
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gone}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: main
spec:
  amiSelectorTerms: [{alias: bottlerocket@v1.30.0}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: images
spec:
  amiSelectorTerms: [{alias: bottlerocket@v1.30.0}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: gone
spec:
  amiSelectorTerms: [{alias: bottlerocket@v1.30.0}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {use: nodes}}]
