apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
  annotations:
    karpenter-render.dev/source-api: karpenter.sh/v1beta1
    karpenter-render.dev/warnings: |-
      forceful-expiry: Nodes expire after 720h. From Karpenter 1.0, expiry does not wait for disruption budgets or a replacement node, and older nodes are drained as soon as 1.0 starts. To avoid that, set expireAfter: Never before the controller reaches 1.0. Changing it afterwards replaces the nodes.
      kubernetes-range: Karpenter 1.14.1 lists Kubernetes 1.26 to 1.36, and the cluster has 1.37. Move to a release whose range has it; karpenter-render releases lists them.
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
      expireAfter: 720h
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
  annotations:
    karpenter-render.dev/warnings: "kubernetes-range: Karpenter 1.14.1 lists Kubernetes 1.26 to 1.36, and the cluster has 1.37. Move to a release whose range has it; karpenter-render releases lists them."
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
