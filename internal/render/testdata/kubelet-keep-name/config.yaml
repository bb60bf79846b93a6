# The annotation chooses which pool is spared.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  sharedKubelet: split
  crds: never
