webhook: {enabled: true}
nodes:
  settings:
    clusterName: shop
