apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: ${name}
spec:
  disruption:
    expireAfter: Never
  template:
    spec:
      nodeClassRef:
        name: nodes
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
