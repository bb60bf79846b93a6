# Adds the plugin to a plain Argo CD install. List this folder under components,
# and point the image karpenter-render-sidecar at your own build with images.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: patch.yaml
    target: {group: apps, kind: Deployment, name: argocd-repo-server}
  - path: guard.yaml
