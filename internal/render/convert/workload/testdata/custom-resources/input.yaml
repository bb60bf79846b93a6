apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  jobTemplate:
    spec:
      template:
        metadata:
          annotations: &keep
            karpenter.sh/do-not-evict: "true"
        spec:
          containers: [{name: app, image: shop/app:3}]
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main}
spec:
  podMetadata:
    annotations:
      karpenter.sh/do-not-evict: "true"
  nodeSelector:
    karpenter.sh/provisioner-name: metrics
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train}
spec:
  workerGroupSpecs:
    - template:
        spec:
          nodeSelector: &gpu
            karpenter.sh/provisioner-name: gpu
    - template:
        spec:
          nodeSelector: *gpu
