apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: a
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":20}'
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared-aaef21fb}
      requirements: []
      expireAfter: Never
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 0s}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: b
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":30}'
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
      expireAfter: Never
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 0s}
---
apiVersion: karpenter.k8s.aws/v1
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
  kubelet: {maxPods: 30}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared-aaef21fb
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  kubelet: {maxPods: 20}
