apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
---
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: other}
spec: {version: "1.13.1"}
