apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-reserved}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  capacityReservationSelectorTerms: [{id: cr-1}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: only-reserved}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["reserved"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: partition}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/placement-group-partition, operator: In, values: ["1"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-fallback}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["reserved", "spot"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok-reserved}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["reserved"]}
