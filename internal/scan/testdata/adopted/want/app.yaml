apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: a}
spec:
  source:
    repoURL: public.ecr.aws/karpenter
    chart: karpenter
    targetRevision: 1.14.1
    plugin:
      name: karpenter-render
      parameters:
        - name: helm.parameters
          map:
            settings.interruptionQueue: spot
        - name: helm.stringParameters
          map: {settings.reservedENIs: "1"}
        - name: helm.valuesObject
          string: |
            settings:
              clusterName: demo
        - name: helm.valueFiles
          array: [env/prod.yaml]
