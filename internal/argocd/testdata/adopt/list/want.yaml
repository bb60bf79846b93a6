apiVersion: v1
kind: List
items:
  # One for each cluster.
  - apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: pools}
    spec:
      template:
        spec:
          source:
            path: pools
            plugin:
              name: karpenter-render
              parameters:
                - name: version
                  string: "1.0"
                - name: helm.releaseName
                  string: '{{.name}}'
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
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: classes}
    spec:
      source:
        path: classes
        plugin:
          name: karpenter-render
          parameters:
            - name: version
              string: "1.0"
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
