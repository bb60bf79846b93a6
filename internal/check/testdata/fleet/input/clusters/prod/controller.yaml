apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter}
spec:
  chart: {spec: {chart: karpenter, version: 0.37.8}}
  values:
    settings:
      clusterName: shop
      aws:
        interruptionQueueName: shop-events
