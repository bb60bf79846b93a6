apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec:
  version: "1.1.0"
  workloads: rewrite
  from: "1.0.14"
