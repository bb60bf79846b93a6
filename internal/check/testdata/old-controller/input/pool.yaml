apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: web}
spec:
  provider:
    subnetSelector: {tier: private}
    securityGroupSelector: {tier: nodes}
