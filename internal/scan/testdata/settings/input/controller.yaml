apiVersion: v1
kind: ConfigMap
metadata: {name: karpenter-global-settings}
data:
  aws.clusterName: shop
  aws.tags.team: web
  batchIdleDuration: 1s
  featureGates.driftEnabled: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec:
  template:
    spec:
      containers:
        - image: public.ecr.aws/karpenter/controller:v0.32.10@sha256:0a1b
          env:
            - {name: LEADER_ELECT, value: "false"}
            - {name: FEATURE_GATES, value: Drift=true}
            - {name: CLUSTER_NAME, value: shop}
        - image: shop/sidecar:1.2.3
          env:
            - {name: LEADER_ELECT, value: "true"}
