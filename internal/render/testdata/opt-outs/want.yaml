apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ledger
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-disrupt: "true"
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: ledger
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-consolidate: "true"
    spec:
      requirements:
        - key: kubernetes.io/os
          operator: In
          values: [linux]
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
        - key: karpenter.sh/capacity-type
          operator: In
          values: [on-demand]
        - key: karpenter.k8s.aws/instance-category
          operator: In
          values: [c, m, r]
        - key: karpenter.k8s.aws/instance-generation
          operator: Gt
          values: ["2"]
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: ledger-inline
      expireAfter: Never
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: Never
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: ledger-inline
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  instanceProfile: shop-nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {tier: nodes}}]
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
