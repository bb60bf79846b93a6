apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
    name: pools
spec:
    source:
        path: overlays/production
        kustomize:
            namePrefix: production-
            commonLabels:
                tier: "1" # billing
            replicas:
            - name: placeholder
              count: 3
            patches:
            # More room.
            - target: {kind: NodePool}
              patch: |-
                - op: replace
                  path: /spec/limits/cpu
                  value: 500
