apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter}
spec:
  chart: {spec: {chart: karpenter}}
  values:
    settings: {clusterName: one}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: os}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: kubernetes.io/os, operator: Exists, minValues: 2}
