# From 1.0 only the class without any metadataOptions is in doubt.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  from: "1.0.14"
  crds: never
