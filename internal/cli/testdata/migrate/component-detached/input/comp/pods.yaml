kind: NodePool
metadata: {name: any}
spec:
  template:
    spec:
      kubelet:
        maxPods: 30
