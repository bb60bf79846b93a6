# On 1.0 pools that disagree keep their class and their nodes.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
