apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: forever
spec:
  providerRef:
    name: shared
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: weekly
spec:
  providerRef:
    name: shared
  ttlSecondsUntilExpired: 604800
  consolidation:
    enabled: true
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  instanceProfile: demo-nodes
  subnetSelector:
    tier: private
  securityGroupSelector:
    purpose: nodes
