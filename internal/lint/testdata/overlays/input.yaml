apiVersion: karpenter.sh/v1alpha1
kind: NodeOverlay
metadata: {name: memory}
spec: {capacity: {memory: 1Gi}, requirements: [{key: team, operator: NotIn}]}
---
apiVersion: karpenter.sh/v1alpha1
kind: NodeOverlay
metadata: {name: ok}
spec: {capacity: {hugepages-2Mi: 1Gi}}
