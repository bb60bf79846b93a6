# version=1.7.0
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter}
spec:
  chart: {spec: {chart: karpenter}}
  values:
    settings: {isolatedVPC: true}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {topologySpreadConstraints: [{topologyKey: karpenter.sh/capacity-type}]}
