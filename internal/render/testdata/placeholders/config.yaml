# Placeholders pass as typed, with one warning, even where a number belongs.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  placeholders: "@[A-Z]+@"
  crds: never
