# What 0.32 did for beta objects, and later releases do not.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  crds: never
  allow: [comma-in-tag]
