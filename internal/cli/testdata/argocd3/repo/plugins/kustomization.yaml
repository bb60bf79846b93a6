helmGlobals: {chartHome: ..}
helmCharts:
  - {name: chart, releaseName: inflated, namespace: nodes, valuesInline: {anyKubernetes: true}}
