# Nothing converts back to alpha.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.31.5"
  crds: never
