# version=1.5.2
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: kept}
spec:
  disruption: {consolidateAfter: Never}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: reserved}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: reserved}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  capacityReservationSelectorTerms: [{id: cr-1}]
