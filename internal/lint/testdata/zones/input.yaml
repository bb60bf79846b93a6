apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: id}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: ["euw1-az2"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: region}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: ["eu-west-1a", "eu-west-1"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: name}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: topology.k8s.aws/zone-id, operator: In, values: ["eu-west-1a"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: ["us-gov-west-1a", "us-east-1-bos-1a", "us-east-1-wl1-nyc-wlz-1", "eusc-de-east-1a"]}
        - {key: topology.k8s.aws/zone-id, operator: In, values: ["use1-bos1-az1", "use1-wl1-nyc-wlz1", "apne1-az4"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-azure}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: default}
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: ["westeurope-1"]}
