karpenter:
  settings: {clusterName: shop, interruptionQueue: shop-events}
