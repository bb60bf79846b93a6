apiVersion: v1
kind: List
items:
  # One for each cluster.
  - apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: pools}
    spec:
      template:
        spec:
          source:
            path: pools
            helm:
              releaseName: '{{.name}}'
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: classes}
    spec:
      source:
        path: classes
