apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: NodePool
    patch: |
      - op: add
        path: /spec/template/spec/requirements/0/values/-
        value: spot
