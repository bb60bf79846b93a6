apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-disrupt: "true"
    spec:
      nodeSelector: {karpenter.sh/nodepool: web}
      containers: [{name: app, image: shop/app:3}]
