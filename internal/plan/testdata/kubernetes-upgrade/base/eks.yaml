apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, version: "1.32"}
