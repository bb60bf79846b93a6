apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":20}'
    compatibility.karpenter.sh/v1beta1-nodeclass-reference: '{"name":"shared"}'
    karpenter.sh/nodepool-hash: "123"
    karpenter.sh/nodepool-hash-version: v3
  creationTimestamp: "2024-08-14T10:00:00Z"
  generation: 4
  resourceVersion: "77"
  uid: 6f1d3c1e-0000-4000-8000-000000000000
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
status:
  resources: {cpu: "4"}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
  finalizers: [karpenter.k8s.aws/termination]
  resourceVersion: "78"
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
