# These work on 1.14.3, and the API server still admits them.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.15.3"
  crds: never
