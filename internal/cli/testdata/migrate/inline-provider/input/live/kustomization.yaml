resources: [../base]
namePrefix: live-
patches:
  - path: api.yaml
  - patch: |-
      $patch: delete
      apiVersion: karpenter.sh/v1alpha5
      kind: Provisioner
      metadata:
        name: jobs
