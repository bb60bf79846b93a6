apiVersion: apps/v1
kind: Deployment
metadata: {name: encoder}
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "true"
