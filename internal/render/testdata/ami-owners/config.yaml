# A tag search keeps the two owners that 0.26 to 0.32.1 implied.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.10"
  from: "0.31.5"
  legacy: drop
  crds: never
