apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            # Payments run apart.
            # audited
            nodeSelectorTerms:
              - matchExpressions:
                  - key: karpenter.sh/provisioner-name
                    operator: In
                    values: [payments]
              - matchExpressions:
                  - key: karpenter.sh/nodepool
                    operator: In
                    values: [payments]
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
                  - key: karpenter.sh/nodepool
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [arm64]}
                  - key: karpenter.sh/provisioner-name
                    operator: In
                    values: [search]
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [arm64]}
                  - key: karpenter.sh/nodepool
                    operator: In
                    values: [search]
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
            - weight: 10
              preference:
                matchExpressions:
                  - {key: karpenter.sh/nodepool, operator: In, values: [spot]}
            - weight: 5
              preference:
                matchExpressions:
                  - {key: karpenter.sh/provisioner-name, operator: NotIn, values: [gpu]}
                  - {key: karpenter.sh/nodepool, operator: NotIn, values: [gpu]}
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
  - matchLabelExpressions:
      - key: karpenter.sh/nodepool
        values: [search]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
scheduling:
  nodeSelector:
    karpenter.sh/provisioner-name: sandbox
