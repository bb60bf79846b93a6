apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter-exporter}
spec:
  chart: {spec: {chart: exporter, version: 0.31.0}}
  values:
    settings: {aws: {clusterName: shop, interruptionQueueName: events}}
    webhook: {enabled: true}
