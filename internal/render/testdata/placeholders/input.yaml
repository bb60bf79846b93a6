apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web-${ENV}
spec:
  providerRef: {name: shared}
  weight: ${WEIGHT}
  limits: {resources: {cpu: "${cpu.max}"}}
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
spec:
  amiFamily: Bottlerocket
  instanceProfile: <path:aws/nodes#profile>
  subnetSelector:
    aws-ids: ${A},${B:=subnet-2}
  securityGroupSelector:
    name: ${split(",", groups)[0]}
  blockDeviceMappings: [{ebs: {volumeSize: $SIZE, iops: "@IOPS@"}}]
