resource "kubectl_manifest" "prov" {
  for_each = var.pools
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1alpha5
    kind: Provisioner
    metadata:
      name: ${each.key}
    spec:
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: ${jsonencode(each.value.types)}
      kubeletConfiguration:
        maxPods: ${each.value.pods}
      providerRef:
        name: default
      ttlSecondsAfterEmpty: 30
  YAML
}
resource "kubectl_manifest" "t" {
  yaml_body = <<-YAML
    apiVersion: karpenter.k8s.aws/v1alpha1
    kind: AWSNodeTemplate
    metadata:
      name: default
    spec:
      instanceProfile: p
      subnetSelector: {a: b}
      securityGroupSelector: {a: b}
      userData: |
        ${indent(4, local.ud)}
        echo $${HOME}
  YAML
}
