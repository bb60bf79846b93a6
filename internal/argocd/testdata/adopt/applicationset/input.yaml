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
        helm:
          valueFiles: ['{{.name}}.yaml']
          valuesObject:
            region: "{{ index .metadata.labels \"region\" }}" # from the cluster's secret
