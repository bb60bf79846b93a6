# The pool for builds.
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: builds
spec:
  # Builds pay their own way.
  labels:
    team: ci
  annotations:
    example.com/owner: 'builds'

  taints:
  - key: builds
    value: "" # no value
    effect: NoSchedule
  startupTaints: []

  requirements:
  - key: beta.kubernetes.io/arch # the old name still counts
    operator: NotIn
    values: ["amd64"]
  - key: karpenter.k8s.aws/instance-family
    operator: Exists

  kubeletConfiguration:
    containerRuntime: containerd # the default
    maxPods: 0
    cpuCFSQuota: false
    kubeReserved:
      cpu: 1
      memory: 1Gi

  providerRef:
    apiVersion: karpenter.k8s.aws/v1alpha1
    kind: AWSNodeTemplate
    name: builds

  limits:
    # Agreed with finance.
    resources:
      cpu: 1000
      nvidia.com/gpu: 0
      # memory: 1Ti

  weight: 10

  consolidation:
    enabled: false # builds are short
  ttlSecondsAfterEmpty: 0
  ttlSecondsUntilExpired: 5400 # an hour and a half
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: builds
spec:
  apiVersion: extensions.karpenter.sh/v1alpha1
  kind: AWS
  instanceProfile: builds
  subnetSelector:
    # Both rooms.
    tier: private
    env: "a, b,a"
  securityGroupSelector:
    aws::ids: sg-1,sg-2 # shared with the runners
  amiSelector:
    aws::owners: 012345678901,amazon
    aws::name: builds-*
  tags: {}
  detailedMonitoring: false
  metadataOptions:
    httpEndpoint: enabled
  blockDeviceMappings:
  - deviceName: /dev/xvda
    ebs: {volumeSize: 100G}
  - deviceName: /dev/xvdb
    ebs: {volumeSize: 1.5Ti}
  - deviceName: /dev/xvdc
    ebs: {volumeSize: 18Ti}
  - deviceName: /dev/xvdd
    ebs: {volumeSize: 1500M}
  userData: |
    #!/bin/sh
    echo "$HOME status: {}"
