apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: pin
spec:
  version: "1.14.1"
  validate: false
