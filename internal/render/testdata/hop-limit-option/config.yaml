# A limit other than the stored one replaces the nodes of the pools that use the class.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  imdsHopLimit: 1
  crds: never
