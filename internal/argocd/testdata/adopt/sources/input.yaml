apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: karpenter
spec:
  sources:
    - path: plain
    - path: nested
      directory: {recurse: true, jsonnet: {}}
    - path: adopted
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "0.37.8" # moved by Renovate
          - {name: role, string: nodes}
    - ref: values
  ignoreDifferences:
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
