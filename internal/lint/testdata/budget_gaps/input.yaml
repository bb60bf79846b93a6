apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: window}
spec:
  disruption:
    budgets:
      - {nodes: "2", schedule: "0 1 * * sat", duration: 4h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: one-reason}
spec:
  disruption:
    budgets:
      - {nodes: "1", reasons: [Drifted]}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-when-empty}
spec:
  disruption:
    consolidationPolicy: WhenEmpty
    budgets:
      - {nodes: "1", reasons: [Drifted]}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-day-and-night}
spec:
  disruption:
    budgets:
      - {nodes: "0", schedule: "0 6 * * *", duration: 12h}
      - {nodes: "3", schedule: "0 18 * * *", duration: 12h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-all}
spec:
  disruption:
    budgets:
      - {nodes: 100%}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
