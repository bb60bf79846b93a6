apiVersion: apps/v1
kind: Deployment
metadata:
  name: karpenter
  labels: {app.kubernetes.io/version: "1.8.6"}
spec:
  template:
    spec:
      containers:
        - name: controller
          image: registry.example/karpenter/controller:1.14.1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
