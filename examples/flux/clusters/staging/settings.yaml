apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-settings
  namespace: flux-system
data:
  cluster_name: staging
  karpenter_version: 1.9.0
  ami_alias: al2023@v20250920
  cpu_limit: "100"
