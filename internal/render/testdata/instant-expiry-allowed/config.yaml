# An allowed error becomes a warning that says what it does.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  allow: [instant-expiry]
  crds: never
