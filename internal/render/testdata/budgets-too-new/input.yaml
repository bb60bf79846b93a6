apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
  disruption:
    budgets:
      - nodes: "0"
        schedule: "0 8 * * 1-5"
        duration: 10h
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiFamily: Bottlerocket
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
