settings:
  clusterName: shop
  interruptionQueue: new
  aws:
    clusterName: shop
    interruptionQueueName: old
