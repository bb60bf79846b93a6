apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: pin
spec:
  version: "0.37.8"
  validate: false
