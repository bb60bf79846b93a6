# A release with a known fault names the patch to take.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.8.4"
  validate: false
  crds: never
