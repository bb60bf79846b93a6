apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: pools}
spec:
  patches:
    - target: {kind: NodePool, name: web}
      patch: |
        - op: replace
          path: /spec/disruption/expireAfter
          value: 24h
        - {op: add, path: /spec/template/spec/kubelet/maxPods, value: 20}
        - {op: remove, path: /spec/template/spec/nodeClassRef/apiVersion}
        - {op: add, path: /spec/taints/-, value: {key: web, effect: NoSchedule}}
        - op: replace
          path: /spec/disruption
          value:
            expireAfter: 1h
    - patch: |
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: web}
        spec:
          disruption:
            expireAfter: 24h
