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
      expireAfter: 720h
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  role: demo-nodes
  subnetSelectorTerms:
    - tags: {tier: private}
  securityGroupSelectorTerms:
    - tags: {purpose: nodes}
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
