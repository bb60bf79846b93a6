# 0.31 to 1.14 has three stops.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  from: "0.31.5"
  crds: never
