apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: busy
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
      expireAfter: 48h
      terminationGracePeriod: 1h
  disruption:
    consolidateAfter: 5m
    budgets: [{nodes: "0", reasons: [Drifted]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: still
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":20}'
    compatibility.karpenter.sh/v1beta1-nodeclass-reference: '{"apiVersion":"karpenter.k8s.aws/v1beta1","name":"shared"}'
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: Never}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: apart
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: elsewhere}
      requirements: []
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
  kubelet:
    maxPods: 110 # as on the node groups
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: ubuntu
  annotations:
    compatibility.karpenter.k8s.aws/v1beta1-ubuntu: amiFamily,blockDeviceMappings
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: AL2
  amiSelectorTerms: [{id: ami-1}]
  blockDeviceMappings: [{deviceName: /dev/sda1, rootVolume: true, ebs: {encrypted: true, volumeType: gp3, volumeSize: 20Gi}}]
