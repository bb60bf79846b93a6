# A Provisioner that was tainted by hand does not pass the taint on.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.32.10"
  legacy: drain
  crds: never
