apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: unit}
spec:
  disruption: {consolidateAfter: 5min}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: overflow}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      expireAfter: 9999999h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: short}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      expireAfter: 0s
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  disruption: {consolidateAfter: Never}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      expireAfter: ${AGE}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: bare}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {evictionSoftGracePeriod: {nodefs.available: "90"}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {evictionSoftGracePeriod: {nodefs.available: 1m30s}}
