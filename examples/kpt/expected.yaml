apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: batch
spec:
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 5m # jobs come in bursts
  template:
    spec:
      nodeClassRef:
        name: batch
        group: karpenter.k8s.aws
        kind: EC2NodeClass
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: [spot]
      expireAfter: Never # some jobs run for weeks
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: batch
spec:
  role: demo-nodes
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  amiSelectorTerms:
    - alias: al2023@latest
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
  kubelet:
    maxPods: 30 # one address for each job
