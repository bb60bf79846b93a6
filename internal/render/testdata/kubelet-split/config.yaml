# The pool without a kubelet keeps the class. The other three are re-pointed at two copies.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.14.1"
  crds: never
  sharedKubelet: split
