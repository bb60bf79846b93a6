# A stand-in for a CRD, to test the cache's layout.
metadata:
  name: nodepools.karpenter.sh
spec:
  scope: Cluster
