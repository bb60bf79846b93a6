# Both objects become v1 on the release that serves both versions.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
