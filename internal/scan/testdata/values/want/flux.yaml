apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: nodes}
spec:
  chart: {spec: {chart: karpenter, version: v0.31.5}}
  valuesFrom: [{kind: ConfigMap, name: nodes-logging}]
  values:
    settings:
      # As in the console.
      clusterName: shop
      interruptionQueue: "shop-events" # from Terraform
      aws:
        defaultInstanceProfile: shop-nodes
    webhook:
      port: 8443
---
apiVersion: v1
kind: ConfigMap
metadata: {name: nodes-logging}
data:
  values.yaml: |
    controller:
      logLevel: debug
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: crds}
spec:
  url: oci://public.ecr.aws/karpenter/karpenter-crd
  ref: {semver: "~0.31"}
