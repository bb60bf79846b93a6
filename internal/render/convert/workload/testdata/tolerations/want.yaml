apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
spec:
  template:
    spec:
      tolerations:
        - key: karpenter.sh/disrupted
          operator: Exists
          # flush to the end
          effect: NoSchedule
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: terse
spec:
  template:
    spec:
      tolerations:
        - {key: karpenter.sh/disrupted, operator: Exists}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: both
spec:
  template:
    spec:
      tolerations:
        - {key: karpenter.sh/disrupted, operator: Exists}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: never-matched
spec:
  template:
    spec:
      tolerations:
        - {key: karpenter.sh/disruption, operator: Exists, effect: NoExecute}
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: half-renamed
spec:
  template:
    spec:
      tolerations:
        - {key: karpenter.sh/disrupted, value: disrupting}
      containers: [{name: app, image: shop/app:3}]
