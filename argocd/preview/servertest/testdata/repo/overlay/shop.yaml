apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    spec:
      containers:
        - {name: shop, image: shop}
        - {name: proxy, image: "proxy:1"}
