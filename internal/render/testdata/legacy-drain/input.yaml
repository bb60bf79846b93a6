apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
  annotations:
    argocd.argoproj.io/sync-wave: "4"
spec:
  providerRef:
    name: shared
  ttlSecondsAfterEmpty: 60
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  instanceProfile: demo-nodes
  subnetSelector:
    tier: private
  securityGroupSelector:
    purpose: nodes
