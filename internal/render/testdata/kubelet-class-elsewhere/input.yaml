apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: dense
spec:
  template:
    spec:
      nodeClassRef:
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
      kubelet:
        maxPods: 200
