apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: delay
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
  disruption: {consolidateAfter: 30s, expireAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: newer
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      terminationGracePeriod: 1h
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, expireAfter: Never}
  wieght: 1
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: tagged
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  tags: {eks:eks-cluster-name: demo}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: no-family
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
