apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: pools
spec:
  goTemplate: true
  generators:
    - clusters: {}
  template:
    metadata:
      name: 'pools-{{.name}}'
    spec:
      source:
        path: charts/pools
        plugin:
          name: karpenter-render
          parameters:
            - name: version
              string: "1.0"
            - name: helm.valueFiles
              array: ['{{.name}}.yaml']
            - name: helm.valuesObject
              string: |
                region: '{{ index .metadata.labels "region" }}' # from the cluster's secret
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
