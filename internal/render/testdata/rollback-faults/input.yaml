apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: static
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: [{key: karpenter.k8s.aws/instance-generation, operator: Gte, values: ["5"]}, {key: karpenter.k8s.aws/instance-tenancy, operator: Exists}]
  replicas: 3
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: al2023@v20240807}]
  tags: {karpenter.sh/managed-by: demo}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: custom
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  amiFamily: Custom
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: unused
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  amiSelectorTerms: [{alias: bottlerocket@latest}]
  kubelet: {maxPods: 20}
