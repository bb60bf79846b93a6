apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  name: west
resources: [../base]
patches:
  - target: {kind: Provisioner}
    patch: |-
      - op: replace
        path: /spec/requirements/0/values
        value: [eu-west-1a]
