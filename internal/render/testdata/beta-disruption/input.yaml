apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: defaults
spec:
  template:
    metadata:
      labels: {}
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      taints: []
      resources: {}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: "off"
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
  disruption:
    consolidationPolicy: WhenUnderutilized
    consolidateAfter: Never
    expireAfter: Never # pets
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: empty
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, name: shared}
      requirements: []
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 30s, expireAfter: 2592000s}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: opted-out
spec:
  template:
    metadata:
      annotations: {karpenter.sh/do-not-consolidate: "true"}
    spec:
      nodeClassRef: {name: shared}
      requirements: []
  disruption: {expireAfter: Never}
