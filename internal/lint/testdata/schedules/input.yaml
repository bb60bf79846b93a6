apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: seconds}
spec:
  disruption:
    budgets:
      - {nodes: "0", schedule: "0 0 8 * * *", duration: 1h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: april-31}
spec:
  disruption:
    budgets:
      - {nodes: "1", schedule: "0 0 31 4 *", duration: 1h}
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
      - {nodes: "0", schedule: "@daily", duration: 1h}
      - {nodes: "0", schedule: "${WHEN}", duration: 1h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
