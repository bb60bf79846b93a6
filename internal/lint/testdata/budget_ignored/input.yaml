apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: never-opens}
spec:
  disruption:
    budgets:
    - {nodes: "0"}
    - {nodes: "2", schedule: "0 2 * * *", duration: 2h}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: looser}
spec:
  disruption:
    budgets:
    - {nodes: 10%}
    - {nodes: 50%, schedule: "0 2 * * *", duration: 2h}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: momentary}
spec:
  disruption:
    budgets:
    - {nodes: 10%}
    - {nodes: "0", schedule: "0 2 * * *", duration: 0h}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-stricter}
spec:
  disruption:
    budgets:
    - {nodes: 10%}
    - {nodes: "1", schedule: "0 2 * * *", duration: 2h}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-other-reason}
spec:
  disruption:
    budgets:
    - {nodes: 10%, reasons: [Drifted, Underutilized]}
    - {nodes: 50%, reasons: [Empty], schedule: "0 2 * * *", duration: 2h}
