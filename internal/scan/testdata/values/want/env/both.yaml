settings:
  clusterName: shop
  interruptionQueue: new
  aws:
    interruptionQueueName: old
