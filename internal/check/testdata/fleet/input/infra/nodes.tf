resource "helm_release" "crds" {
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter-crd"
  version    = "0.36.2"
}

resource "kubectl_manifest" "web" {
  yaml_body = <<-EOT
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata: {name: web}
    spec:
      amiFamily: Bottlerocket
      role: shop-nodes
      subnetSelectorTerms: [{tags: {tier: private}}]
      securityGroupSelectorTerms: [{tags: {tier: nodes}}]
  EOT
}
