apiVersion: apps/v1
kind: Deployment
metadata:
  name: protected
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: 'true' # long encodes
    spec:
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: both
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "true"
        karpenter.sh/do-not-disrupt: "true"
    spec:
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: switched-off
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "false"
    spec:
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: contradictory
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "true"
        karpenter.sh/do-not-disrupt: "false"
    spec:
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: misplaced
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-consolidate: "true"
    spec:
      containers: [{name: app, image: shop/app:3}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: timed
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-disrupt: 30m
    spec:
      containers: [{name: app, image: shop/app:3}]
