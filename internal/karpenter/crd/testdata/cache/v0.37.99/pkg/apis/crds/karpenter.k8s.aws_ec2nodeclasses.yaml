# A stand-in for a CRD, to test the cache's layout.
metadata:
  name: ec2nodeclasses.karpenter.k8s.aws
spec:
  scope: Cluster
