# The rule names no kinds on purpose. kustomize matches it against an object's first kind and
# applies it to the final shape, so a rule for either kind misses a converted Provisioner.
nameReference:
  - group: karpenter.k8s.aws
    fieldSpecs:
      - group: karpenter.sh
        path: spec/providerRef/name
      - group: karpenter.sh
        path: spec/template/spec/nodeClassRef/name
