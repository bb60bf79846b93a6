# 0.32.1 takes only a role.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.1"
  legacy: drop
  crds: never
