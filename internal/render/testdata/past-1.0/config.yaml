# Past 1.0 the option states the live hop limit, so nothing is replaced.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  from: "1.1.10"
  imdsHopLimit: 1
  crds: never
