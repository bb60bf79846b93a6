apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: k}
spec:
  source:
    path: base
    kustomize: {components: [../comp]}
