apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: general}
spec:
  role: ${name}-nodes
  amiSelectorTerms: [{alias: al2023@v20260318}]
  subnetSelectorTerms: [{tags: {cluster: shop}}]
  securityGroupSelectorTerms: [{tags: {cluster: shop}}]
  tags: {team: "a${team}"}
  userData: |
    #!/bin/sh
    DISK=/dev/nvme1n1
    mkfs.xfs "${DISK}"
    echo ${name} $PLAIN ${WITH_DEFAULT:=1}
