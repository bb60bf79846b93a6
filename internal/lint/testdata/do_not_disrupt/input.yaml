apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: own, annotations: {karpenter.sh/do-not-disrupt: "true"}}
spec:
  weight: 1
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: spelling}
spec:
  template: {metadata: {annotations: {karpenter.sh/do-not-disrupt: "True"}}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template: {metadata: {annotations: {karpenter.sh/do-not-disrupt: "true"}}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-off}
spec:
  template: {metadata: {annotations: {karpenter.sh/do-not-disrupt: "false"}}}
