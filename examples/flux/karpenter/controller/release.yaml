apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: karpenter
  namespace: kube-system
spec:
  interval: 1h
  url: oci://public.ecr.aws/karpenter/karpenter
  ref:
    tag: ${karpenter_version}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: karpenter
  namespace: kube-system
spec:
  interval: 1h
  chartRef:
    kind: OCIRepository
    name: karpenter
  upgrade:
    crds: CreateReplace
  values:
    settings:
      clusterName: ${cluster_name}
      interruptionQueue: ${cluster_name}
