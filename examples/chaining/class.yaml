apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiFamily: AL2023
  role: <path:secret/data/karpenter#role>
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: example}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: example}
  userData: |
    #!/bin/bash
    register-agent --key '<path:secret/data/agent#key>'
