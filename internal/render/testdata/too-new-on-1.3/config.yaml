# ssmParameter begins in 1.4 and Balanced in 1.14.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.3.8"
  crds: never
