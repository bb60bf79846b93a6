apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: karpenter}
spec:
  chart: {spec: {chart: karpenter}}
  values:
    global: {a: b}
    queue: events
    nodeSelector: {role: system}
    podSecurityContext: {runAsUser: 1}
    webhook: {enabled: true}
    settings: {interruptionQueue: "{{ .Values.queue }}"}
