apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: typo}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [settings.kubernetes]
    max-pod = 58
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: top}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [kubernetes]
    max-pods = 58
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: taints}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  userData: |
    [settings.kubernetes.node-taints]
    gpu = ["true:NoSchedule"]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: untainted}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: taints}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  kubelet: {maxPods: 58}
  userData: |
    [settings.kubernetes]
    max-pods = 58
    [settings.host-containers.admin]
    enabled = true
