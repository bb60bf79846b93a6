webhook: {enabled: true}
nodes:
  settings:
    # Per cluster.
    aws:
      clusterName: shop
