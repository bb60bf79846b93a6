apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: dense
  annotations:
    compatibility.karpenter.sh/v1beta1-kubelet-conversion: '{"maxPods":200}'
spec:
  template:
    spec:
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: shared
      requirements:
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
      expireAfter: 720h
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
