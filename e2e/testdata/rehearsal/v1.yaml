# The objects of beta.yaml, as their author would write them on 1.0.
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  role: nodes
  subnetSelectorTerms: [{tags: {tier: private}}]
  securityGroupSelectorTerms: [{tags: {purpose: nodes}}]
  kubelet: {maxPods: 200}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: dense
spec:
  disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 6h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
      requirements: []
