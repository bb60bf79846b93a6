apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: older-key}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: beta.kubernetes.io/arch, operator: In, values: ["arm64"]}
        - {key: kubernetes.io/arch, operator: In, values: ["amd64"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: range}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["16"]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["8"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: both-excluded}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: kubernetes.io/arch, operator: NotIn, values: ["amd64", "arm64"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: label}
spec:
  template:
    metadata: {labels: {tier: batch}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: tier, operator: NotIn, values: ["batch"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: negative}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: rank, operator: Lt, values: ["0"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: optional}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: ["t4"]}
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: ["l4"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: region}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: topology.kubernetes.io/region, operator: In, values: ["eu-west-1"]}
        - {key: topology.kubernetes.io/zone, operator: In, values: ["eu-north-1a"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    metadata: {labels: {tier: batch}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: tier, operator: Exists}
        - {key: karpenter.k8s.aws/instance-gpu-count, operator: DoesNotExist}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["2"]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["9"]}
