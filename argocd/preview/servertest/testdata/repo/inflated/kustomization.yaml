helmGlobals: {chartHome: ..}
helmCharts:
  - {name: chart, releaseName: inflated, valuesFile: ../values/large.yaml}
