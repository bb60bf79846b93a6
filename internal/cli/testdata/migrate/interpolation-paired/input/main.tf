resource "kubectl_manifest" "pool" {
  upgrade_api_version = true

  for_each  = var.pools
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata:
      name: ${each.key}
    spec:
      limits:
        cpu: 100
      disruption:
        consolidationPolicy: WhenUnderutilized
        expireAfter: Never
      template:
        spec:
          nodeClassRef:
            name: ${each.key}
          requirements:
            - key: karpenter.sh/capacity-type
              operator: In
              values: [on-demand]
          kubelet:
            maxPods: ${each.value.pods}
  YAML
}
resource "kubectl_manifest" "class" {
  upgrade_api_version = true

  for_each  = var.pools
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: ${each.key}
    spec:
      amiFamily: Bottlerocket
      role: demo-nodes
      subnetSelectorTerms:
        - tags:
            karpenter.sh/discovery: demo
      securityGroupSelectorTerms:
        - tags:
            karpenter.sh/discovery: demo
  YAML
}
