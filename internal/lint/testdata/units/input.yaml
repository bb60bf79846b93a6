apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: below}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-memory, operator: Lt, values: ["32"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: above}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-gpu-memory, operator: Gt, values: ["20"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: limit}
spec:
  limits: {memory: 512}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: milli}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {kubeReserved: {memory: 300m}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  limits: {memory: 64G}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-memory, operator: Gt, values: ["2048"]}
        - {key: karpenter.k8s.aws/instance-gpu-memory, operator: Gt, values: ["0"]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: cores}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {systemReserved: {cpu: "100"}, evictionHard: {memory.available: 500m}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-cores}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {systemReserved: {cpu: "2"}, evictionHard: {memory.available: 5%, nodefs.available: "0"}}
