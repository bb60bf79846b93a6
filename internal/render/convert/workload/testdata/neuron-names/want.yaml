apiVersion: apps/v1
kind: Deployment
metadata:
  name: infer
spec:
  template:
    spec:
      nodeSelector: {karpenter.k8s.aws/instance-accelerator-name: inferentia}
      containers: [{name: app, image: shop/app:3}]
