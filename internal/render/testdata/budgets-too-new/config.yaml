# Budgets begin in 0.34, and are not dropped for an older pin.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.10"
  crds: never
