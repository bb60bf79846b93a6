apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  weight: 3
  provider:
    subnetSelector:
      tier: null # any tier
      zone: a,b
