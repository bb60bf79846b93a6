apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    cli-utils.sigs.k8s.io/on-remove: keep
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  providerRef: {name: shared}
  taints: [{key: karpenter.sh/legacy, value: "true", effect: NoSchedule}]
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      requirements:
        - key: kubernetes.io/os
          operator: In
          values: [linux]
        - key: kubernetes.io/arch
          operator: In
          values: [amd64]
        - key: karpenter.sh/capacity-type
          operator: In
          values: [on-demand]
        - key: karpenter.k8s.aws/instance-category
          operator: In
          values: [c, m, r]
        - key: karpenter.k8s.aws/instance-generation
          operator: Gt
          values: ["2"]
      nodeClassRef: {apiVersion: karpenter.k8s.aws/v1beta1, kind: EC2NodeClass, name: shared}
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: Never
    expireAfter: Never
