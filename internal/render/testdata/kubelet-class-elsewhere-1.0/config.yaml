# On 1.0 the annotation holds it.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
