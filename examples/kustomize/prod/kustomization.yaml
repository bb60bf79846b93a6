resources:
  - ../base

# Patches run before transformers, so this one is written for v1beta1, like the base.
patches:
  - target:
      kind: NodePool
      name: web
    patch: |-
      - op: add
        path: /spec/template/spec/kubelet
        value:
          maxPods: 110

transformers:
  - karpenter.yaml
