apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "windows2022@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-linux}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: arm}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: ["arm64"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: build}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/windows-build, operator: In, values: ["10.0.17763"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: os}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok-linux}
      requirements:
        - {key: kubernetes.io/os, operator: In, values: ["windows"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: kubernetes.io/os, operator: In, values: ["windows"]}
        - {key: kubernetes.io/arch, operator: In, values: ["amd64", "arm64"]}
