apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: api
spec:
  taints:
    - {key: gpu, effect: NoSchedule}
