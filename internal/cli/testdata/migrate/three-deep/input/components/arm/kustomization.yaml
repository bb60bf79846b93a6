apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: arm.yaml
    target:
      group: karpenter.sh
      version: v1alpha5
      kind: Provisioner
