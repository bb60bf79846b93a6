---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
      expireAfter: 100h
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: local
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      kubelet: {maxPods: 5}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
