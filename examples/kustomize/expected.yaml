apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: nodes
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  kubelet:
    maxPods: 110
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
  role: demo-nodes
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
spec:
  disruption:
    consolidateAfter: 0s
    consolidationPolicy: WhenEmptyOrUnderutilized
  limits:
    cpu: 100
  template:
    spec:
      expireAfter: Never
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: nodes
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values:
            - on-demand
