apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: slips}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: any}
      requirements:
      - {key: karpenter.io/capacity-type, operator: In, values: [spot]}
      - {key: eks.amazonaws.com/instance-category, operator: In, values: [c]}
      - {key: topology.kubernets.io/zone, operator: In, values: [eu-west-1a]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: any}
      requirements:
      - {key: example.com/zone, operator: In, values: [blue]}
      - {key: node.kubernetes.io/lifecycle, operator: In, values: [spot]}
      - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
      - {key: node.kubernetes.io/capacity-type, operator: In, values: [spot]}
