apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {name: main}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]
  weight: 5
