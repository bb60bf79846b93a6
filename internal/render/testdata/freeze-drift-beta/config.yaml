# Beta has no reasons, so the freeze is whole.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  freezeDrift: true
  crds: never
