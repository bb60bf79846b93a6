apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: karpenter
spec:
  sources:
    - path: plain
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "1.0"
    - path: nested
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "1.0"
          - name: directory.recurse
            string: "true"
    - path: adopted
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "1.0" # moved by Renovate
          - {name: role, string: nodes}
    - ref: values
  ignoreDifferences:
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
