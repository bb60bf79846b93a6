apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: plain
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: dense-a
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
      kubelet:
        maxPods: 200
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: dense-b
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
      kubelet:
        maxPods: 200
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: sparse
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
      kubelet:
        maxPods: 20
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
