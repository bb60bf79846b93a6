# What beta refused, or does not know, is not switched on by converting it.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
