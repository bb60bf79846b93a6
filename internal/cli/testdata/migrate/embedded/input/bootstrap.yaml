apiVersion: v1
kind: ConfigMap
metadata:
  name: bootstrap
data:
  note: applied by a job
  class.yaml: | # at first boot
    # The first class.
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: first
    spec:
      amiFamily: AL2023
      amiSelectorTerms:
        - id: ami-0123456789abcdef0
      role: node
      subnetSelectorTerms:
        - tags: {tier: private}
      securityGroupSelectorTerms:
        - tags: {role: node}
      metadataOptions:
        httpPutResponseHopLimit: 1
