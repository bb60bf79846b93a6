# The ConfigMap gives the profile, the tags underneath, and the pod density.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  ipv6: true
  workloads: "off"
  crds: never
