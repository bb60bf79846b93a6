# A constraint takes the newest match, and says so.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "~1.14, <1.14.2"
  crds: never
