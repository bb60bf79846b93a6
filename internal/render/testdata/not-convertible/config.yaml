# Objects that are never converted, and headers that never existed.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.6.8"
  crds: never
