# Options that the pinned release cannot honour.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  legacy: keep
  sharedKubelet: annotate
  crds: never
