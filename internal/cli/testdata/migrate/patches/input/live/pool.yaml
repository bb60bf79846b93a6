# Scale in soon after the nightly run.
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  ttlSecondsAfterEmpty: 300 # five minutes
