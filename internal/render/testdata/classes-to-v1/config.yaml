# Ubuntu as the webhook stores it, an id that had company, a pinned alias, and NodeConfig.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
