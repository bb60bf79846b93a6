# The source API and the warnings go in the metadata that is not hashed.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  annotate: true
  kubeVersion: "1.37"
  crds: never
