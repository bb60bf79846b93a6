# For v1 it is corrected, which replaces nodes.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
  allow: [reference-corrected]
