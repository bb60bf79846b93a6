resource "kubectl_manifest" "api" {
  apply_only = true

  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1alpha5
    kind: Provisioner
    metadata:
      name: api
    spec:
      provider:
        amiFamily: Bottlerocket
        instanceProfile: node-profile
        subnetSelector:
          tier: sandbox
        securityGroupSelector:
          role: node
  YAML

  depends_on = [helm_release.karpenter]
}

locals {
  jobs = <<-YAML
    apiVersion: karpenter.sh/v1alpha5
    kind: Provisioner
    metadata:
      name: jobs
    spec:
      provider:
        amiFamily: Bottlerocket
        instanceProfile: node-profile
        subnetSelector:
          tier: sandbox
        securityGroupSelector:
          role: node
  YAML
}
