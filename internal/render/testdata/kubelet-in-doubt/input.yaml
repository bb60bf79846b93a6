apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: dead
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":20}'
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: hidden
spec:
  template:
    metadata:
      annotations: {karpenter.sh/do-not-consolidate: "${OFF}"}
    spec:
      nodeClassRef: {name: "${CLASS}"}
      requirements: []
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  kubelet: {maxPods: 110}
