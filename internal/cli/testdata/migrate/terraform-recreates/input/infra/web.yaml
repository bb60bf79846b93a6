apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  disruption:
    expireAfter: Never
  template:
    spec:
      nodeClassRef:
        name: nodes
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
