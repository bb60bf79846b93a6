apiVersion: apps/v1
kind: Deployment
metadata:
  name: karpenter
  namespace: autoscale
spec:
  template:
    metadata:
      labels: {app: karpenter}
    spec:
      containers:
        - name: controller
          image: registry.example/karpenter/controller:1.0.14
          env: [{name: KARPENTER_SERVICE, value: karpenter}, {name: DISABLE_WEBHOOK, value: "true"}]
