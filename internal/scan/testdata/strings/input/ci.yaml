apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: ci}
spec:
  chart: {spec: {chart: ci-agents}}
  values:
    agents: |
      [annotations]
      "karpenter.sh/do-not-evict" = "true"
