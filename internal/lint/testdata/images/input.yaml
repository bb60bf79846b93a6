# kubeVersion=1.34
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: date}
spec:
  amiSelectorTerms: [{alias: "al2023@2025-09-15"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: minor}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@v1.47"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: windows}
spec:
  amiSelectorTerms: [{alias: "windows2025@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: name}
spec:
  amiFamily: AL2
  amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.32-*}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: parameter}
spec:
  amiFamily: AL2023
  amiSelectorTerms: [{ssmParameter: /aws/service/bottlerocket/aws-k8s-1.34/arm64/latest/image_id}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-custom}
spec:
  amiFamily: Custom
  amiSelectorTerms: [{name: bottlerocket-aws-k8s-1.34-*}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-wildcard}
spec:
  amiFamily: AL2023
  amiSelectorTerms: [{name: amazon-eks-node-*}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@1.47.0"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-placeholder}
spec:
  amiSelectorTerms: [{alias: "al2023@${RELEASE}"}]
