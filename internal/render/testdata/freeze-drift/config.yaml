# The default budget is restated beside the freeze, and written budgets stay.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  freezeDrift: true
  crds: never
