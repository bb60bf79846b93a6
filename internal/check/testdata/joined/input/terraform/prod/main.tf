provider "helm" {}

resource "helm_release" "karpenter" {
  name       = "karpenter"
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = "1.14.1"
}

resource "kubectl_manifest" "class" {
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: default}
    spec:
      role: node
      amiSelectorTerms: [{alias: al2023@v20260801}]
      subnetSelectorTerms: [{tags: {team: web}}]
      securityGroupSelectorTerms: [{tags: {team: web}}]
  YAML
}
