# What beta cannot say stops a rollback.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  crds: never
