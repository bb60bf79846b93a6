apiVersion: v1
kind: ConfigMap
metadata:
  name: test-hook
  annotations:
    helm.sh/hook: test
