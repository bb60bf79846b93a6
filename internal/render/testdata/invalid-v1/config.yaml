# Types, patterns, unknown fields and CEL rules, all in one run.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
