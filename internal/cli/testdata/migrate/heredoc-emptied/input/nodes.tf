resource "kubectl_manifest" "old" {
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1alpha1
    kind: AWSNodeTemplate
    metadata:
      name: nodes
    spec:
      amiFamily: Bottlerocket
      instanceProfile: node-profile
      subnetSelector:
        tier: sandbox
      securityGroupSelector:
        role: node
  YAML

  depends_on = [helm_release.karpenter]
}

resource "kubectl_manifest" "new" {
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: nodes
    spec:
      amiFamily: AL2023
      amiSelectorTerms:
        - id: ami-0123456789abcdef0
      role: node
      subnetSelectorTerms:
        - tags: {tier: private}
      securityGroupSelectorTerms:
        - tags: {role: node}
      metadataOptions:
        httpPutResponseHopLimit: 1
  YAML

  depends_on = [helm_release.karpenter]
}
