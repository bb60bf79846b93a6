# One Application for each folder of clusters/. Paths are from the top of the git repository.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: karpenter
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        files:
          - path: clusters/*/cluster.yaml
  template:
    metadata:
      name: karpenter-{{ .name }}
    spec:
      project: default
      destination:
        name: "{{ .name }}"
        namespace: kube-system
      sources:
        - repoURL: public.ecr.aws/karpenter
          chart: karpenter
          targetRevision: "{{ .karpenterVersion }}"
          helm:
            releaseName: karpenter
            valueFiles:
              - $values/controller-values.yaml
            parameters:
              - name: settings.clusterName
                value: "{{ .name }}"
              - name: settings.interruptionQueue
                value: "{{ .name }}"
        - repoURL: https://git.example.com/platform.git
          targetRevision: HEAD
          ref: values
        - repoURL: https://git.example.com/platform.git
          targetRevision: HEAD
          path: charts/nodepools
          helm:
            valueFiles:
              - $values/{{ .path.path }}/nodepools.yaml
            parameters:
              - name: clusterName
                value: "{{ .name }}"
