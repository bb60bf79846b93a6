# One NodePool with a kubelet, and a class that leaves the hop limit to its default.
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {purpose: nodes}}]
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: dense
spec:
  template:
    spec:
      nodeClassRef: {name: general}
      requirements: []
      kubelet: {maxPods: 200}
