# Below 0.32 alpha passes as it is.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.31.5"
  crds: never
