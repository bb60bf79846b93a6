apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-settings
  namespace: flux-system
data:
  cluster_name: production
  karpenter_version: 1.8.6
  ami_alias: al2023@v20250920
  cpu_limit: "1000"
