apiVersion: batch/v1
kind: Job
metadata:
  name: once
spec:
  template:
    spec:
      nodeSelector: {karpenter.sh/provisioner-name: jobs}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: v1
kind: Pod
metadata:
  name: debug
  annotations: {karpenter.sh/do-not-evict: "true"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: copied-label
  annotations: {karpenter.sh/do-not-evict: "true"}
spec:
  selector:
    matchLabels: {karpenter.sh/provisioner-name: web}
  template:
    metadata:
      labels: {karpenter.sh/provisioner-name: web}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: pin-jobs}
spec:
  rules:
    - mutate: {patchStrategicMerge: {spec: {nodeSelector: {karpenter.sh/provisioner-name: jobs}}}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: queue}
spec:
  values:
    podAnnotations: {karpenter.sh/do-not-evict: "true"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dense
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: karpenter.k8s.aws/instance-pods, operator: Gt, values: ["50"]}
      containers: [{name: app, image: shop/app:3}]
