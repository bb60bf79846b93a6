apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: x-a
spec:
  template:
    spec:
      nodeClassRef: {name: x-shared}
      requirements: []
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: x-b
spec:
  template:
    spec:
      nodeClassRef: {name: x-shared}
      requirements: []
      kubelet: {maxPods: 30}
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: x-shared
  annotations: {karpenter-render.dev/keep-name-for: b}
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
