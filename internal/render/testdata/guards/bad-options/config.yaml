# Each bad option is reported, with the nearest name for a misspelt one.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  instanceProfil: x
  crdSource: /crds
  legacy: maybe
  imdsHopLimit: 0
  allow: [too-new]
  from: 1.10
  crds: never
