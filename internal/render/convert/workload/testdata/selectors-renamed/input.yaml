apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  template:
    spec:
      nodeSelector:
        # Payments run apart.
        karpenter.sh/provisioner-name: payments # audited
      containers: [{name: app, image: shop/app:3}]
      schedulerName: was karpenter.sh/provisioner-name
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: karpenter.sh/provisioner-name # stay on the node group
                    operator: DoesNotExist
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  template:
    spec:
      nodeSelector:
        kubernetes.io/os: linux
        karpenter.sh/provisioner-name: search
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [arm64]}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 10
              preference:
                matchExpressions:
                  - {key: karpenter.sh/provisioner-name, operator: In, values: [spot]}
            - weight: 5
              preference:
                matchExpressions:
                  - {key: karpenter.sh/provisioner-name, operator: NotIn, values: [gpu]}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: karpenter.sh/provisioner-name, whenUnsatisfiable: ScheduleAnyway}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: ebs.csi.aws.com
allowedTopologies:
  - matchLabelExpressions:
      - key: karpenter.sh/provisioner-name
        values: [search]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
scheduling:
  nodeSelector:
    karpenter.sh/provisioner-name: sandbox
