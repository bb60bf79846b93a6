# version=1.0.5
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: flexible}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: own}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 3}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: own}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  amiFamily: Custom
  userData: |
    #!/bin/sh
    join
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: own}
