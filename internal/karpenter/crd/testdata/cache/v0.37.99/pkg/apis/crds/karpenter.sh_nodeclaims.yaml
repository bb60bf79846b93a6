# A stand-in for a CRD, to test the cache's layout.
metadata:
  name: nodeclaims.karpenter.sh
spec:
  scope: Cluster
