# So does a cluster that serves them.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
  annotations:
    test/api-versions: "karpenter.sh/v1alpha5/Provisioner,karpenter.sh/v1beta1/NodePool"
spec:
  version: "0.37.8"
  crds: never
