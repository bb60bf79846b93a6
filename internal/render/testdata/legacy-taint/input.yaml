apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  providerRef: {name: shared}
  taints: [{key: karpenter.sh/legacy, value: "true", effect: NoSchedule}]
