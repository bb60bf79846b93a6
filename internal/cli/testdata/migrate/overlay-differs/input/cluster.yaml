apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster
data:
  tier: live,spare
  zone: eu-west-1c
