# A release that has budgets takes the objects as they are.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  crds: never
