apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec:
  template:
    spec:
      containers:
        - image: public.ecr.aws/karpenter/controller:1.14.1
          env: [{name: FEATURE_GATES, value: "nodeRepair=true,NodeOverlay=true"}]
