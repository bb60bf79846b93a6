apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: batch
spec:
  ttlSecondsAfterEmpty: 45
  limits:
    resources:
      cpu: 64
  provider:
    instanceProfile: demo-nodes
    subnetSelector:
      aws-ids: "subnet-0aaa, subnet-0bbb"
    securityGroupSelector:
      purpose: nodes
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: bystander
data:
  note: keep me
