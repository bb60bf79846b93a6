apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
spec:
  providerRef: {name: shared}
  ttlSecondsAfterEmpty: ${TTL}
  requirements: $REQUIREMENTS
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: whole}
spec:
  template: ${TEMPLATE}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  amiFamily: <FAMILY>
  instanceProfile: nodes
  subnetSelector:
    aws-ids: ${SUBNETS}
  securityGroupSelector: {a: b}
