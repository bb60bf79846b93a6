apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec: {version: "0.32.10", legacy: drop}
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  kubeletConfiguration: {maxPods: 58}
  providerRef: {name: main}
  ttlSecondsUntilExpired: 604800
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: main
spec:
  amiFamily: Bottlerocket
  instanceProfile: nodes
  subnetSelector: {tier: private}
  securityGroupSelector: {use: nodes}
