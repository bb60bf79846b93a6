apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec:
  version: "0.32.10"
  workloads: rewrite
