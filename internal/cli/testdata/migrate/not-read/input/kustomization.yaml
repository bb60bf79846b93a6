resources: [pool.yaml]
helmCharts:
  - name: metrics
