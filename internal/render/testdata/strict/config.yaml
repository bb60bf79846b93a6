# Every warning that is not allowed fails, but for the Kubernetes range.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  strict: true
  allow: [al2-ends]
  kubeVersion: "1.20"
  crds: never
