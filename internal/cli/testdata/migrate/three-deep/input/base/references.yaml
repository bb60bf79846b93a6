nameReference:
  - kind: AWSNodeTemplate
    version: v1alpha1
    fieldSpecs:
      - kind: Provisioner
        path: spec/providerRef/name # follows the prefix
