apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  template:
    spec:
      nodeSelector:
        karpenter.sh/provisioner-name: gpu
