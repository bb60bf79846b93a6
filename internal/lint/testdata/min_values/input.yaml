apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: families}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["c6i", "c6g"], minValues: 2}
        - {key: kubernetes.io/arch, operator: In, values: ["amd64"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: custom}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: team, operator: Exists, minValues: 2}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 10}
        - {key: topology.kubernetes.io/zone, operator: Exists, minValues: 3}
