# Commas stop splitting in 0.33, amounts are text from 0.36, and sizes from 0.37.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  from: "0.32.10"
  crds: never
  allow: [class-changed, comma-in-tag]
