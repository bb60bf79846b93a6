# Only a comment.
--- # first
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: auto
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: []
---
apiVersion: hypershift.openshift.io/v1beta1
kind:   NodePool
metadata: {name: not-karpenter}
---
this: [is not, yaml
---
note: [about karpenter
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: karpenter}}
