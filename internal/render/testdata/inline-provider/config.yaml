# A Provisioner with its own provider goes straight to v1: a pool with the alpha defaults, and a class beside it.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
