# Values of Karpenter's own chart, for every cluster.
replicas: 2
controller:
  resources:
    requests: {cpu: 1, memory: 1Gi}
    limits: {memory: 1Gi}
