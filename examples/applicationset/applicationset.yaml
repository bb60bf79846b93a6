# One chart for a fleet, in which each cluster moves to a new release by itself.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: pools
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - cluster: staging
            karpenter: "1.14.1"
          - cluster: production
            karpenter: "0.37.8"
  template:
    metadata:
      name: pools-{{.cluster}}
    spec:
      project: default
      destination:
        name: "{{.cluster}}"
        namespace: kube-system
      source:
        repoURL: https://git.example.com/platform.git
        targetRevision: main
        path: examples/helm/pools
        plugin:
          name: karpenter-render
          parameters:
            - name: version
              string: "{{.karpenter}}"
            - name: helm.parameters
              map:
                clusterName: "{{.cluster}}"
