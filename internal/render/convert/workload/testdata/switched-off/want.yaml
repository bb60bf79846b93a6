apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobs
spec:
  template:
    spec:
      nodeSelector: {karpenter.sh/provisioner-name: jobs}
      containers: [{name: app, image: shop/app:3}]
