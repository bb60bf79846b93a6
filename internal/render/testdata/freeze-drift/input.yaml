apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: bare
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: budgeted
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
  disruption:
    expireAfter: Never
    budgets:
      - nodes: "3"
