# kubeVersion=1.34
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: early}
spec: {amiSelectorTerms: [{alias: al2023@v20250904}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bottlerocket}
spec: {amiSelectorTerms: [{alias: bottlerocket@1.46.0}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: named}
spec: {amiFamily: AL2023, amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.35-v20251103}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: parameter}
spec: {amiFamily: Bottlerocket, amiSelectorTerms: [{ssmParameter: /aws/service/bottlerocket/aws-k8s-1.33/arm64/1.38.0/image_id}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-first}
spec: {amiSelectorTerms: [{alias: al2023@v20250915}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-placeholder}
spec: {amiSelectorTerms: [{alias: "al2023@${RELEASE}"}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-own}
spec: {amiFamily: AL2023, amiSelectorTerms: [{name: amazon-eks-node-al2023-x86_64-standard-1.35-v20251103, owner: self}]}
