apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata:
  name: web
  annotations:
    argocd.argoproj.io/sync-wave: "4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    cli-utils.sigs.k8s.io/on-remove: keep
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  providerRef:
    name: shared
  ttlSecondsAfterEmpty: 60
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
  annotations:
    argocd.argoproj.io/sync-wave: "4"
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
      nodeClassRef:
        apiVersion: karpenter.k8s.aws/v1beta1
        kind: EC2NodeClass
        name: shared
  disruption:
    consolidationPolicy: WhenEmpty
    consolidateAfter: 60s
    expireAfter: Never
---
apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata:
  name: shared
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    cli-utils.sigs.k8s.io/on-remove: keep
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  instanceProfile: demo-nodes
  subnetSelector:
    tier: private
  securityGroupSelector:
    purpose: nodes
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
  annotations:
    argocd.argoproj.io/sync-wave: "3"
spec:
  amiFamily: AL2
  instanceProfile: demo-nodes
  subnetSelectorTerms:
    - tags:
        tier: private
  securityGroupSelectorTerms:
    - tags:
        purpose: nodes
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required
