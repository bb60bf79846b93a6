apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: none}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["Spot"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: some}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: ["amd64", "aarch64"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: excluded}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: NotIn, values: ["on_demand"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: auto-mode}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["OnDemand"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-other-provider}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: default}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["preemptible"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["${TYPE}"]}
