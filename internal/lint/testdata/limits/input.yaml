apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: parked}
spec:
  limits: {memory: 0}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: small}
spec:
  limits: {cpu: 8}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["8"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpus}
spec:
  limits: {nvidia.com/gpu: 4}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["p4d"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: static}
spec:
  replicas: 5
  limits: {nodes: 3}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  limits: {cpu: 2, memory: 8Gi, nvidia.com/gpu: 0}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["m5.large"]}
