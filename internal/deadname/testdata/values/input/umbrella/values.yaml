webhook: {enabled: true}
nodes:
  settings:
    aws:
      clusterName: shop
