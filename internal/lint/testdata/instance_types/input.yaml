apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-tracking}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  connectionTracking: {udpTimeout: 40}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: arm-intel}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: ["m"]}
        - {key: kubernetes.io/arch, operator: In, values: ["arm64"]}
        - {key: karpenter.k8s.aws/instance-cpu-manufacturer, operator: In, values: ["intel"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: misspelt}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["m6i.xlarg"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: no-such-size}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["c5.medium"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: newer}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["m12g"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: xen}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok-tracking}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["m4"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["m12g", "m6g"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-auto-mode}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["none"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-placeholder}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["${FAMILY}"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: no-such-size}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
      - {key: node.kubernetes.io/instance-type, operator: In, values: [g4dn.large]}
