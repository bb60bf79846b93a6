apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiSelectorTerms:
    - alias: al2023@latest
  role: <path:secret/data/karpenter#role>
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: example}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: example}
  userData: |
    #!/bin/bash
    register-agent --key '<path:secret/data/agent#key>'
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
