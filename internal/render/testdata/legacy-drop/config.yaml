# Dropping warns that the nodes go too.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.10"
  legacy: drop
  crds: never
