apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
  disruption:
    consolidationPolicy: Balanced
    consolidateAfter: 1m
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - ssmParameter: /demo/node-image
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
