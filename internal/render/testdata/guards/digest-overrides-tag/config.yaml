# Only the tag of chart 1.8.6 is overridden, so its digest still decides which controller runs.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  crds: auto
