apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: cores}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {kubeReserved: {cpu: "100"}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: small}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: cores}
      requirements:
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: dense}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  kubelet: {maxPods: 250}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: tiny}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: dense}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["t3.small"]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: disk}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {systemReserved: {ephemeral-storage: 25Gi}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {kubeReserved: {memory: 4Gi, ephemeral-storage: 25Gi}}
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi}}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
