apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: pools
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: kube-system
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: examples/helm/pools
    helm:
      valueFiles:
        - values-production.yaml
      parameters:
        # Tags the subnets and the security groups.
        - name: clusterName
          value: production
