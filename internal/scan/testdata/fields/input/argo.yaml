apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: pools}
spec:
  source:
    kustomize:
      patches:
        - target: {kind: EC2NodeClass}
          patch: '[{"op": "add", "path": "/spec/subnetSelector/Name", "value": "private"}]'
  ignoreDifferences:
    - kind: NodePool
      jqPathExpressions: [.spec.limits.resources.cpu]
