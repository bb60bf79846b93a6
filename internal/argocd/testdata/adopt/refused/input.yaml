apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: refused
spec:
  sources:
    - chart: karpenter
      helm:
        valueFiles: [$values/karpenter.yaml]
        passCredentials: true
        releseName: karpenter
        parameters: {a: b}
        apiVersions: v1
    - path: computed
      directory:
        jsonnet:
          libs: [vendor]
    - path: secrets
      plugin: {name: vault}
    - path: both
      helm: {releaseName: a}
      kustomize: {namePrefix: a-}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: overridden
spec:
  generators:
    - list:
        template:
          spec:
            source:
              helm: {releaseName: a}
  templatePatch: |
    spec:
      source:
        helm:
          releaseName: b
  template:
    spec:
      source: {path: pools}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: hydrated
spec:
  sourceHydrator: {}
