apiVersion: apps/v1
kind: Deployment
metadata:
  name: twice
spec:
  template:
    spec:
      nodeSelector: {tier: web}
      nodeSelector: {karpenter.sh/provisioner-name: jobs}
      containers: [{name: app, image: shop/app:3}]
