apiVersion: v2
name: autoscaling
version: 0.1.0
dependencies:
  - {name: karpenter, version: 1.15.3, repository: "oci://public.ecr.aws/karpenter"}
  - {name: karpenter-crd, version: ~1.15, repository: "oci://public.ecr.aws/karpenter"}
