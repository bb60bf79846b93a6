apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: old-kind
spec:
  template:
    spec:
      nodeClassRef: {kind: AWSNodeTemplate, name: shared}
      requirements: []
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: draft-kind
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.sh/v1beta1, kind: NodeClass, name: shared}
      requirements: []
  disruption: {expireAfter: Never}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: draft
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: compute.k8s.aws/v1beta1, kind: EC2NodeClass, name: shared}
      requirements: []
  disruption: {expireAfter: Never}
