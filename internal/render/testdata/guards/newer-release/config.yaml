# A release newer than this build follows the newest rules, without CRDs to validate by.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.99.0"
  crds: never
