apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  instanceProfile: nodes
  subnetSelector: {tier: private}
  securityGroupSelector: {purpose: nodes}
  amiSelector: {flavour: "gpu,plain"}
