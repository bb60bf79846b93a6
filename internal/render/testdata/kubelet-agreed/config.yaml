# Pools that agree, however they spell it, put the block on the class and keep their nodes.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
