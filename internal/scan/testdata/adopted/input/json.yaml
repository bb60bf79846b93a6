apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: b}
spec:
  source:
    repoURL: public.ecr.aws/karpenter
    chart: karpenter
    targetRevision: 1.14.1
    plugin:
      name: karpenter-render
      parameters:
        - name: helm.values
          string: '{"webhook": {"enabled": true}}'
