# A cluster without v1 has not been on 1.0.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
  annotations:
    test/api-versions: "karpenter.sh/v1beta1,karpenter.sh/v1beta1/NodePool"
spec:
  version: "1.14.1"
  crds: never
