# A pool that no render holds. No apply writes it again, so it stays stored as v1beta1 until something rewrites it.
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: stray
spec:
  template:
    spec:
      nodeClassRef:
        name: general
      requirements: []
