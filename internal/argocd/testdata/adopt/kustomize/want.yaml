apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
    name: pools
spec:
    source:
        path: overlays/production
        plugin:
            name: karpenter-render
            parameters:
                - name: version
                  string: "1.0"
                - name: kustomize.namePrefix
                  string: production-
                - name: kustomize.commonLabels
                  map:
                      tier: "1" # billing
                - name: kustomize.replicas
                  map:
                      placeholder: "3"
                - name: kustomize.patches
                  string: |
                      # More room.
                      - target: {kind: NodePool}
                        patch: |-
                          - op: replace
                            path: /spec/limits/cpu
                            value: 500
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
