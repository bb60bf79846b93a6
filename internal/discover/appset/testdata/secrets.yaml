apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: c-prod
      namespace: argocd
      labels: {argocd.argoproj.io/secret-type: cluster, env: prod, karpenter: "true"}
      annotations: {version: 1.8.6, example.com/region: eu-west-1}
    stringData: {name: prod, server: "https://prod.example.com", project: platform}
  - apiVersion: v1
    kind: Secret
    metadata:
      name: b-dev
      namespace: argocd
      labels: {argocd.argoproj.io/secret-type: cluster, env: dev}
    data: {name: ZGV2, server: aHR0cHM6Ly9kZXYuZXhhbXBsZS5jb20=}
  - apiVersion: v1
    kind: Secret
    metadata:
      name: a-edge
      namespace: argocd
      labels: {argocd.argoproj.io/secret-type: cluster}
    stringData: {name: "arn:aws:eks/Edge_1", server: "https://edge.example.com/"}
  - apiVersion: v1
    kind: Secret
    metadata:
      name: repository
      namespace: argocd
      labels: {argocd.argoproj.io/secret-type: repository, env: prod}
    stringData: {name: repository}
