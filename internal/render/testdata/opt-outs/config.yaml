# 1.0 ignores both old annotations. The pod gets the new key. The pool has consolidation switched off,
# and not do-not-disrupt, which would stop drift too.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "1.0.14"
  crds: never
  workloads: rewrite
