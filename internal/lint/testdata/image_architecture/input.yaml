apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiFamily: AL2023
  amiSelectorTerms: [{name: golden-x86_64-*}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-both}
spec:
  amiFamily: AL2023
  amiSelectorTerms: [{name: golden-x86_64-*}, {id: ami-1}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: graviton}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["c7g"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-either}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-by-id}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok-both}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: ["arm64"]}
