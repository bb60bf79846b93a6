apiVersion: apps/v1
kind: Deployment
metadata: {name: karpenter}
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: role, operator: In, values: ["system"]}]}]
      containers:
        - image: public.ecr.aws/karpenter/controller:1.14.1
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: system}
spec:
  template:
    metadata: {labels: {role: system}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
