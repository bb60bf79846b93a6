# CRDs that name a webhook which the controller does not serve.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  crds: auto
