apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: karpenter-render
spec:
  version: "1.14.1"
