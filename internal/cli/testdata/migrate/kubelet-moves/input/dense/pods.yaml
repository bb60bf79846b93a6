apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: api
spec:
  weight: 5
  template:
    spec:
      kubelet:
        maxPods: 200 # one address for each
