apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec:
  version: "0.36.9"
  workloads: rewrite
