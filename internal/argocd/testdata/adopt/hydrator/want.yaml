apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: with-options
spec:
  sourceHydrator:
    drySource:
      path: pools
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "1.0"
          - name: helm.valueFiles
            array: [production.yaml]
          - name: helm.version
            string: v4
    syncSource: {targetBranch: production, path: pools}
  ignoreDifferences:
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: ec2nodeclasses.karpenter.k8s.aws
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: nodeclaims.karpenter.sh
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: nodepools.karpenter.sh
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: without
spec:
  # Argo CD ignores this beside a hydrator.
  source:
    path: old
  sourceHydrator:
    drySource:
      path: pools
      plugin:
        name: karpenter-render
        parameters:
          - name: version
            string: "1.0"
    syncSource: {targetBranch: production, path: pools}
  ignoreDifferences:
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: ec2nodeclasses.karpenter.k8s.aws
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: nodeclaims.karpenter.sh
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      name: nodepools.karpenter.sh
      jsonPointers: [/spec/conversion/webhook/clientConfig/caBundle]
