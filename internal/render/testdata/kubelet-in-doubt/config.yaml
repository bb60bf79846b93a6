# An annotation that the running release ignores, and a class behind a placeholder.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  from: "1.8.2"
  crds: never
