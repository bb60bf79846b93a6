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
    helm: # since the move to charts
      releaseName: nodes # never rename
      skipCrds: true
      apiVersions: [] # none yet
      valueFiles:
        - values.yaml
        # The last one wins.
        - 'production.yaml'
      # Set by the pipeline.
      parameters:
        # The account, with its leading zero.
        - name: account # not the alias
          value: "0123" # production
          forceString: true
        - {name: limits.cpu, value: "100"}
      fileParameters:
        - name: userData
          path: boot.sh
      values: |
        # Part of the text.
        unused: true
      # Wins over values.
      valuesObject:
        # Bytes.
        disk: &disk {size: 100Gi, encrypted: yes}
        spare: *disk # the same
    targetRevision: main

  destination: {name: in-cluster}
  ignoreDifferences:
    - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
---
# Not an app.
apiVersion: v1
kind:   Namespace
metadata: {name: nodes}
