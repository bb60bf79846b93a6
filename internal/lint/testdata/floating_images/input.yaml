apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: linux}
spec: {amiSelectorTerms: [{alias: al2023@latest}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bottlerocket}
spec: {amiSelectorTerms: [{alias: bottlerocket@latest}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-pinned}
spec: {amiSelectorTerms: [{alias: al2023@v20250915}]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-windows}
spec: {amiSelectorTerms: [{alias: windows2022@latest}]}
