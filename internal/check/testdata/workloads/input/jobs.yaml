---
apiVersion: batch/v1
kind: Job
metadata: {name: fits}
spec:
  template:
    spec:
      nodeSelector: {team: data}
      containers: [{name: run}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: other-label}
spec:
  template:
    spec:
      nodeSelector: {squad: search}
      containers: [{name: run}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: wrong-value}
spec:
  template:
    spec:
      nodeSelector: {karpenter.sh/capacity-type: SPOT}
      containers: [{name: run}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: node-group}
spec:
  template:
    spec:
      nodeSelector: {eks.amazonaws.com/nodegroup: system}
      containers: [{name: run}]
