apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec:
  template:
    spec:
      containers:
        - {name: controller, image: "public.ecr.aws/karpenter/controller:v0.31.5"}
