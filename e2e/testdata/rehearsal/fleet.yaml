# Pools web and dense share a template and disagree on kubelet. Pool batch has a provider and a kubelet of its own.
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: general
spec:
  amiFamily: Bottlerocket
  instanceProfile: nodes
  subnetSelector:
    tier: private
  securityGroupSelector:
    purpose: nodes
  userData: >
    [settings.kubernetes]
      kube-api-qps = 30
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  providerRef:
    name: general
  consolidation:
    enabled: true
  ttlSecondsUntilExpired: 604800
  limits:
    resources:
      cpu: 1000
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: dense
spec:
  providerRef:
    name: general
  kubeletConfiguration:
    maxPods: 200
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: batch
spec:
  ttlSecondsAfterEmpty: 30
  taints:
    - key: batch
      effect: NoSchedule
  kubeletConfiguration:
    cpuCFSQuota: false
  provider:
    instanceProfile: nodes
    subnetSelector:
      aws-ids: subnet-0aaa,subnet-0bbb
    securityGroupSelector:
      purpose: nodes
