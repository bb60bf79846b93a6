apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: a
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      kubelet: {maxPods: 20}
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: b
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      kubelet: {maxPods: 30}
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
  annotations: {karpenter-render.dev/keep-name-for: b}
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
