apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: typos}
spec:
  limits: {cpus: 10, gpu: 2, nvidia.com/gpus: 2}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  limits: {example.com/fpga: 2, hugepages-1Gi: 8Gi, nodes: 4}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
