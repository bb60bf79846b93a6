apiVersion: v1
kind: ConfigMap
metadata: {name: karpenter-global-settings}
data: {aws.tags: "null", aws.tags.team: web, aws.enableENILimitedPodDensity: "false"}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2
  subnetSelectorTerms: [{tags: {env: "a,b"}}]
