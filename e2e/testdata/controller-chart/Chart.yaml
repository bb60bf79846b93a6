# Shaped like the controller's chart: a Deployment, its Service, and CRDs that lag behind.
apiVersion: v2
name: karpenter
version: 1.0.8
appVersion: 1.0.8
