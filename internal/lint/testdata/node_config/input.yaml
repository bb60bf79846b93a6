apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: script}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    #!/bin/sh
    echo step: one
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: version}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    apiVersion: node.eks.aws/v1
    kind: NodeConfig
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: level}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {maxPods: 58}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: yaml}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: [a
    --cut--
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {maxPods: 58}
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="cut"

    --cut
    Content-Type: application/node.eks.aws

    ---
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec: {kubelet: {config: {maxPods: 58}, flags: [--v=2]}}
    --cut--
