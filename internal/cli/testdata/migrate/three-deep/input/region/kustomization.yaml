resources: [../base]
namePrefix: eu-
components: [../components/arm]
patches:
  - target:
      kind: AWSNodeTemplate
    patch: |-
      apiVersion: karpenter.k8s.aws/v1alpha1
      kind: AWSNodeTemplate
      metadata:
        name: any
      spec:
        instanceProfile: eu-nodes
  - target:
      labelSelector: tier=front
    patch: |-
      - op: add
        path: /spec/weight
        value: 10
