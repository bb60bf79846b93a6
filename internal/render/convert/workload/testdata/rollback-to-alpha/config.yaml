apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec:
  version: "0.29.2"
  workloads: rewrite
