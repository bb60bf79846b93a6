webhook: {enabled: true}
nodes:
  settings:
    # Per cluster.
    clusterName: shop
