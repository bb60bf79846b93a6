# Each beta policy keeps its meaning, and empty hashed fields go as in the webhook.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
