apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: busy
spec:
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: shared}
      requirements: []
      kubelet:
        maxPods: 110 # as on the node groups
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 5m
    budgets: [{nodes: "0"}]
    expireAfter: 48h
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: still
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.k8s.aws/v1beta1, name: shared}
      requirements: []
      kubelet:
        maxPods: 20
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: apart
spec:
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: elsewhere}
      requirements: []
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: Bottlerocket
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 1
    httpTokens: required
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: ubuntu
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: Ubuntu
  amiSelectorTerms: [{id: ami-1}]
