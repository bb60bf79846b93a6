apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: batch
spec:
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 5m # jobs come in bursts
    expireAfter: Never # some jobs run for weeks
  template:
    spec:
      nodeClassRef:
        name: batch
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: [spot]
      kubelet:
        maxPods: 30 # one address for each job
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: batch
spec:
  amiFamily: AL2023
  role: demo-nodes
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
