apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: bare
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
  disruption:
    consolidateAfter: 0s
    budgets:
      - nodes: 10%
      - nodes: "0"
        reasons: [Drifted]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: budgeted
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
      expireAfter: Never
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
    budgets:
      - nodes: "3"
      - nodes: "0"
        reasons: [Drifted]
