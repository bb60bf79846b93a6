apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  replicas: 3
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "false"
    spec:
      nodeSelector:
        kubernetes.io/arch: arm64
      containers: [{name: a, image: b}]
