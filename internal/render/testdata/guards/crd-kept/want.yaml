apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: provisioners.karpenter.sh
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    cli-utils.sigs.k8s.io/on-remove: keep
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
