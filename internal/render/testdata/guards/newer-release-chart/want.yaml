---
# Source: karpenter/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec:
  template:
    spec:
      containers:
        - {name: controller, image: "registry.example/karpenter/controller:1.99.0"}
