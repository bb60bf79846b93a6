resource "kubectl_manifest" "pool" {
  upgrade_api_version = true

  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata:
      name: web
    spec:
      limits:
        cpu: 100
      disruption:
        consolidationPolicy: WhenUnderutilized
        expireAfter: Never
      template:
        spec:
          nodeClassRef:
            name: nodes
          requirements:
            - key: karpenter.sh/capacity-type
              operator: In
              values: [on-demand]
          kubelet:
            maxPods: ${var.max_pods}
  YAML
}
resource "kubectl_manifest" "class" {
  upgrade_api_version = true

  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: nodes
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
