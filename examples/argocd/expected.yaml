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
    plugin:
      name: karpenter-render
      parameters:
        - name: version
          string: 1.14.1
        - name: crds
          string: always
        - name: helm.valueFiles
          array:
            - values-production.yaml
        - name: helm.parameters
          map:
            # Tags the subnets and the security groups.
            clusterName: production
