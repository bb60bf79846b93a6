settings:
  clusterName: prod
  interruptionQueue: events
  featureGates:
    nodeRepairs: true
replicaCount: 3
team: platform
