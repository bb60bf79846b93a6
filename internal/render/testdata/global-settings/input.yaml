apiVersion: v1
kind: ConfigMap
metadata: {name: karpenter-global-settings, namespace: karpenter}
data:
  aws.defaultInstanceProfile: default-nodes
  aws.tags: '{"team": "platform", "billed": "yes"}'
  aws.enableENILimitedPodDensity: "false"
---
apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  providerRef: {name: shared}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  subnetSelector: {tier: private}
  securityGroupSelector: {purpose: nodes}
  tags: {team: web}
