apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: permanent}
spec:
  template: {spec: {taints: [{key: efs.csi.aws.com/agent-not-ready, effect: NoExecute}]}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template: {spec: {startupTaints: [{key: efs.csi.aws.com/agent-not-ready, effect: NoExecute}]}}
