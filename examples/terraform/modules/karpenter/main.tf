terraform {
  required_providers {
    helm    = { source = "hashicorp/helm", version = "~> 3.0" }
    kubectl = { source = "alekc/kubectl", version = "~> 2.2" }
  }
}

resource "helm_release" "karpenter" {
  name       = "karpenter"
  namespace  = "kube-system"
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = var.chart_version

  values = [yamlencode({ settings = { clusterName = var.cluster_name } })]
}

resource "kubectl_manifest" "node_class" {
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata:
      name: default
    spec:
      role: ${var.node_role}
      amiSelectorTerms:
        - alias: ${var.ami_alias}
      subnetSelectorTerms:
        - tags:
            karpenter.sh/discovery: ${var.cluster_name}
      securityGroupSelectorTerms:
        - id: ${var.security_group_id}
  YAML

  depends_on = [helm_release.karpenter]
}

resource "kubectl_manifest" "node_pool" {
  for_each  = var.node_pools
  yaml_body = templatefile("${path.module}/nodepool.yaml.tftpl", merge(each.value, { name = each.key }))

  depends_on = [kubectl_manifest.node_class]
}
