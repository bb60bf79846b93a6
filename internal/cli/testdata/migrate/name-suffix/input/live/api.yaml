apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
  namespace: karpenter
spec:
  weight: 3
  provider:
    instanceProfile: live
