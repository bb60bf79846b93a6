# A v1 object wins over a beta one of its name, and a local one has no say in the kubelet.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
