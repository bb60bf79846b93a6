# The pools of every team.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: pools
spec:
  project: default

  source:
    repoURL: https://git.example.com/platform.git
    path: charts/pools
    # Keep in step with staging.
    # none yet
    plugin: # since the move to charts
      name: karpenter-render
      parameters:
        - name: version
          string: "1.0"
        - name: helm.releaseName
          string: nodes # never rename
        - name: helm.skipCrds
          string: "true"
        - name: helm.valueFiles
          array:
            - values.yaml
            # The last one wins.
            - 'production.yaml'
        # Set by the pipeline.
        - name: helm.stringParameters
          map:
            # The account, with its leading zero.
            # not the alias
            account: "0123" # production
        - name: helm.parameters
          map:
            limits.cpu: "100"
        - name: helm.fileParameters
          map:
            userData: boot.sh
        - name: helm.values
          string: |
            # Part of the text.
            unused: true
        - name: helm.valuesObject
          # Wins over values.
          string: |
            # Bytes.
            disk: &disk {size: 100Gi, encrypted: yes}
            spare: *disk # the same
    targetRevision: main

  destination: {name: in-cluster}
  ignoreDifferences:
    - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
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
# Not an app.
apiVersion: v1
kind:   Namespace
metadata: {name: nodes}
