# An export loses its records, and its annotation becomes the kubelet of the class.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
  from: "1.0.14"
  sharedKubelet: split
