apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: runtime
spec:
  providerRef: {name: shared}
  kubeletConfiguration: {containerRuntime: dockerd}
  requirements: [{key: karpenter.k8s.aws/instance-pods, operator: Gt, values: ["9"]}]
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: both-timers
spec:
  providerRef: {name: shared}
  consolidation: {enabled: true}
  ttlSecondsAfterEmpty: 0
  ttlSecondsUntilExpired: -1
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: born-old
spec:
  providerRef: {name: shared}
  ttlSecondsUntilExpired: 0
  limits: {cpu: 4}
  disruption: {expireAfter: 1h}
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: no-provider
spec:
  weight: 1
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: two-providers
spec:
  providerRef: {name: shared}
  provider: {subnetSelector: {a: b}}
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: inline
spec:
  provider:
    launchTemplate: lt
    userData: x
    subnetSelector: {aws-ids: subnet-1, tier: private}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: wide
spec:
  instanceProfile: nodes
  subnetSelector: {a: "1,2,3,4,5,6", b: "1,2,3,4,5,6"}
  securityGroupSelector: {a: ""}
  amiSelector: {aws::owners: self}
  tags: {kubernetes.io/cluster/demo: owned}
  blockDeviceMappings: [{ebs: {volumeSize: 20}}]
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: custom
spec:
  instanceProfile: nodes
  subnetSelector: {tier: private}
  securityGroupSelector: {purpose: nodes}
  amiFamily: Custom
