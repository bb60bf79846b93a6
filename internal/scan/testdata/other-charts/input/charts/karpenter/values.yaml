settings:
  aws:
    clusterName: shop
webhook: {url: "https://chat.example"}
