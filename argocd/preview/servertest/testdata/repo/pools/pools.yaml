apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  disruption:
    consolidationPolicy: WhenUnderutilized
  template:
    spec:
      nodeClassRef:
        name: web
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: web
spec:
  amiFamily: AL2023
  role: nodes
  subnetSelectorTerms:
    - tags: {cluster: test}
  securityGroupSelectorTerms:
    - tags: {cluster: test}
