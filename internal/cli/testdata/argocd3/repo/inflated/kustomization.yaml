helmGlobals: {chartHome: ..}
helmCharts:
  - {name: chart, releaseName: inflated, namespace: nodes}
