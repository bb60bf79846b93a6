apiVersion: v1
kind: List
items:
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    name: web
    annotations: {compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":58}'}
  spec:
    template:
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
        requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    name: batch
  spec:
    template:
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: silent}
        requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata:
    name: elsewhere
  spec:
    template:
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
        requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
- apiVersion: karpenter.k8s.aws/v1
  kind: EC2NodeClass
  metadata:
    name: main
  spec:
    amiSelectorTerms: [{alias: bottlerocket@latest}]
    role: nodes
    subnetSelectorTerms: [{tags: {tier: private}}]
    securityGroupSelectorTerms: [{tags: {use: nodes}}]
    metadataOptions: {httpPutResponseHopLimit: 2}
- apiVersion: karpenter.k8s.aws/v1
  kind: EC2NodeClass
  metadata:
    name: silent
  spec:
    amiSelectorTerms: [{alias: bottlerocket@latest}]
    role: nodes
    subnetSelectorTerms: [{tags: {tier: private}}]
    securityGroupSelectorTerms: [{tags: {use: nodes}}]
    metadataOptions: {httpPutResponseHopLimit: 2}
- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata:
    name: web-old
    creationTimestamp: "2020-01-01T00:00:00Z"
    labels: {karpenter.sh/nodepool: web, kubernetes.io/arch: amd64}
  status: {nodeName: aged}
- apiVersion: v1
  kind: Node
  metadata:
    name: young
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/nodepool: web, kubernetes.io/arch: amd64}
- apiVersion: v1
  kind: Node
  metadata:
    name: arm
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/nodepool: web, kubernetes.io/arch: arm64}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/nodepool: batch}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: nodepools.karpenter.sh}
  status: {storedVersions: [v1beta1]}
