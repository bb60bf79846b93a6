# A release that was never made names its neighbours.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.34.4"
  crds: never
