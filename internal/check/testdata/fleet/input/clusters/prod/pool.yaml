apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata: {name: web}
spec:
  disruption: {expireAfter: Never}
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, name: web}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
