apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: a
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      kubelet:
        # Leave room for the agents.
        kubeReserved: {cpu: 1}
        evictionSoft: {memory.available: 5%}
        evictionSoftGracePeriod: {memory.available: 60s}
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
      kubelet:
        evictionSoftGracePeriod: {memory.available: 1m} # as in a
        evictionSoft: {memory.available: 5%}
        kubeReserved: {cpu: "1"}
        systemReserved: {}
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2023
  amiSelectorTerms: [{id: ami-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
