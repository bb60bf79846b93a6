# An Ubuntu class that had no default disk says so, or the webhook would add it.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  crds: never
