# On 0.32 the alpha objects stay, protected, and the new ones keep their waves.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.10"
  crds: never
