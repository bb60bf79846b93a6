apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: eu-api
spec:
  limits:
    resources:
      cpu: 200 # the quota
  weight: 10
