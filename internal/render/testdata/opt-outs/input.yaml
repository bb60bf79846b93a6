apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ledger
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "true"
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: ledger
spec:
  annotations:
    karpenter.sh/do-not-consolidate: "true"
  consolidation: {enabled: true}
  provider:
    amiFamily: Bottlerocket
    instanceProfile: shop-nodes
    subnetSelector: {tier: private}
    securityGroupSelector: {tier: nodes}
