apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: nodes}
spec:
  source:
    repoURL: public.ecr.aws/karpenter
    chart: karpenter
    targetRevision: 0.32.10
    helm:
      valueFiles: [$values/env/prod.yaml]
      parameters:
        - {name: settings.aws.clusterEndpoint, value: "https://shop.example"}
      values: |
        settings:
          aws:
            isolatedVPC: true

        replicas: 2
