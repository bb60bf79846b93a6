apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: all-day}
spec:
  disruption:
    budgets:
      - {nodes: "0", schedule: "0 7 * * *", duration: 24h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: frozen}
spec:
  disruption:
    budgets:
      - {nodes: "0"}
      - {nodes: "4", schedule: "0 3 * * *", duration: 2h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  disruption:
    budgets:
      - {nodes: "1"}
      - {nodes: "0", schedule: "0 7 * * *", duration: 23h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
