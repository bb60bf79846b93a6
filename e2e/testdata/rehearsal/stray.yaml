# A pool that no render holds. No apply writes it again, so it stays stored as v1beta1 until something rewrites it.
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: stray
spec:
  template:
    spec:
      nodeClassRef:
        name: general
      requirements: []
---
# Two more, whose kubelet only the webhook's annotation holds on 1.0. The first one's class gets the same settings.
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: stray-alike
spec:
  template:
    spec:
      nodeClassRef:
        name: batch-inline
      requirements: []
      kubelet: {cpuCFSQuota: false}
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: stray-apart
spec:
  template:
    spec:
      nodeClassRef:
        name: general
      requirements: []
      kubelet: {maxPods: 7}
