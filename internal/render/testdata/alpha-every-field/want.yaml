# The pool for builds.
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: builds
spec:
  template:
    metadata:
      # Builds pay their own way.
      labels:
        team: ci
      annotations:
        example.com/owner: 'builds'
    spec:
      taints:
      - key: builds
        # no value
        effect: NoSchedule

      requirements:
      - key: beta.kubernetes.io/arch # the old name still counts
        operator: NotIn
        values: ["amd64"]
      - key: karpenter.k8s.aws/instance-family
        operator: Exists
      - key: kubernetes.io/os
        operator: In
        values: [linux]
      - key: karpenter.sh/capacity-type
        operator: In
        values: [on-demand]

      kubelet:
        # the default
        maxPods: 0
        cpuCFSQuota: false
        kubeReserved:
          cpu: "1"
          memory: 1Gi

      nodeClassRef:
        apiVersion: karpenter.k8s.aws/v1beta1
        kind: EC2NodeClass
        name: builds

  # Agreed with finance.
  limits:
    cpu: 1000
    nvidia.com/gpu: 0
    # memory: 1Ti

  weight: 10

  disruption:
    # builds are short
    consolidationPolicy: WhenEmpty
    consolidateAfter: 0s
    expireAfter: 90m # an hour and a half
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: builds
spec:
  amiFamily: AL2
  instanceProfile: builds
  subnetSelectorTerms:
  - tags:
      env: "a"
      # Both rooms.
      tier: private
  - tags:
      env: "b"
      tier: private
  securityGroupSelectorTerms:
  - id: sg-1 # shared with the runners
  - id: sg-2
  amiSelectorTerms:
  - name: builds-*
    owner: "012345678901"
  - name: builds-*
    owner: amazon
  detailedMonitoring: false
  metadataOptions:
    httpEndpoint: enabled
    httpPutResponseHopLimit: 2
  blockDeviceMappings:
  - deviceName: /dev/xvda
    ebs: {volumeSize: 100G}
  - deviceName: /dev/xvdb
    ebs: {volumeSize: 1536Gi}
  - deviceName: /dev/xvdc
    ebs: {volumeSize: 18432Gi}
  - deviceName: /dev/xvdd
    ebs: {volumeSize: 2Gi}
  userData: |
    #!/bin/sh
    echo "$HOME status: {}"
