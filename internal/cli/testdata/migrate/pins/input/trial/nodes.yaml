apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: api
spec:
  disruption:
    expireAfter: Never
  template:
    spec:
      nodeClassRef:
        name: nodes
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: nodes
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - id: ami-0123456789abcdef0
  role: node
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {role: node}
  metadataOptions:
    httpPutResponseHopLimit: 1
