# version=1.9.0
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter}
spec:
  chart: {spec: {chart: karpenter}}
  values:
    replicaCount: 3
    resources: {requests: {cpu: 1}}
    extras: {a: {b: c}}
    settings:
      clustername: one
      enableZonalShift: true
      featureGates: {nodeRepiar: true}
