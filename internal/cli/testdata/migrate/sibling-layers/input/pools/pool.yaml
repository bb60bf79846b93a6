apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: api
spec:
  disruption:
    expireAfter: Never
  template:
    spec:
      nodeClassRef:
        name: nodes
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
      kubelet:
        maxPods: 50 # one address for each
