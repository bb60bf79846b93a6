apiVersion: v1
kind: List
items:
  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: running}
    spec:
      amiSelectorTerms: [{alias: bottlerocket@latest}]
    status:
      amis:
        - {id: ami-1, name: bottlerocket-aws-k8s-1.34-x86_64-v1.50.0-0123abcd}
        - {id: ami-2, name: bottlerocket-aws-k8s-1.34-nvidia-aarch64-v1.50.0-0123abcd}
  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    metadata: {name: behind}
    spec:
      nodeClassRef: {name: running}
    status: {imageID: ami-0}
