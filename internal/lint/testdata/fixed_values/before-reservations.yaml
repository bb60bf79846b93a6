# version=1.2.3
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: early}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: ["reserved"]}
