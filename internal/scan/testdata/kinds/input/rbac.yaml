apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: viewer}
rules:
  - resources:
      - provisioners
      - machines/status
      - nodepools
    apiGroups: [karpenter.sh]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machines]
    verbs: [get]
  - {apiGroups: [karpenter.k8s.aws], resources: [awsnodetemplates], verbs: [get]}
