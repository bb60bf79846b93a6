settings: {clusterName: prod}
logConfig:
  enabled: true
  logLevel: {global: info}
