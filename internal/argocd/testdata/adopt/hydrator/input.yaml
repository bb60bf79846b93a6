apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: with-options
spec:
  sourceHydrator:
    drySource:
      path: pools
      helm:
        valueFiles: [production.yaml]
        version: v4
    syncSource: {targetBranch: production, path: pools}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: without
spec:
  # Argo CD ignores this beside a hydrator.
  source:
    path: old
  sourceHydrator:
    drySource:
      path: pools
    syncSource: {targetBranch: production, path: pools}
