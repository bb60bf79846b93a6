apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web-${ENV}
spec:
  template:
    spec:
      requirements:
        - key: kubernetes.io/os
          operator: In
          values: [linux]
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
        - key: karpenter.sh/capacity-type
          operator: In
          values: [on-demand]
        - key: karpenter.k8s.aws/instance-category
          operator: In
          values: [c, m, r]
        - key: karpenter.k8s.aws/instance-generation
          operator: Gt
          values: ["2"]
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      expireAfter: Never
  weight: ${WEIGHT}
  limits: {cpu: "${cpu.max}"}
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: Never
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  amiSelectorTerms:
    - alias: bottlerocket@latest
  instanceProfile: <path:aws/nodes#profile>
  subnetSelectorTerms:
    - id: ${A}
    - id: ${B:=subnet-2}
  securityGroupSelectorTerms:
    - tags:
        name: ${split(",", groups)[0]}
  blockDeviceMappings: [{ebs: {volumeSize: $SIZE, iops: "@IOPS@"}}]
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
