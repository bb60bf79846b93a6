apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: category}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: ["c", "m6i"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: excluded}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-size, operator: NotIn, values: ["Nano"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: absent}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["t3.large", "t3.8xlarge"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: ["t3.large", "p3.2xlarge", "c11g.large"]}
        - {key: karpenter.k8s.aws/instance-family, operator: NotIn, values: ["cc2", "m5x"]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["2", "6"]}
