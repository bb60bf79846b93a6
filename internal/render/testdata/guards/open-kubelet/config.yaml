# From 1.15 the API server admits any kubelet block, and the controller rejects these.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.15.3"
  crds: never
