# +argocd:skip-file-rendering means nothing before Argo CD 3.1
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed}}
