apiVersion: v2
name: platform
version: 3.0.0
dependencies:
  - name: karpenter
    alias: nodes
    version: 1.0.14
    repository: oci://public.ecr.aws/karpenter
