# Where nobody sees warnings, three of them are errors.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
  annotations:
    test/unwatched: "true"
spec:
  version: "~1.0"
  crds: always
