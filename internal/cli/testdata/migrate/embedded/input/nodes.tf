# Nodes.
resource "kubectl_manifest" "pool" {
  upgrade_api_version = true

  yaml_body = <<YAML
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: ${var.name}-api
spec:
  disruption:
    expireAfter: Never
  template:
    spec:
      nodeClassRef:
        name: ${local.class}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: ["${var.arm ? "arm64" : "amd64"}", ${lookup(var.more, "arch")}]}
      kubelet:
        maxPods: 40 # one address for each
YAML
}

resource "kubectl_manifest" "class" {
  upgrade_api_version = true

  yaml_body  = <<-YAML
    apiVersion: karpenter.k8s.aws/v1beta1
    kind: EC2NodeClass
    metadata:
      name: ${local.class}
    spec:
      amiFamily: AL2023
      amiSelectorTerms:
        - id: ami-0123456789abcdef0
      role: ${module.nodes.role}
      subnetSelectorTerms:
        - tags: {tier: private}
      securityGroupSelectorTerms:
        - tags: {role: node}
      metadataOptions:
        httpPutResponseHopLimit: 1

      userData: |
        echo "$${HOME}"

        ${indent(4, var.script)}
  YAML
  depends_on = [helm_release.karpenter]
}

resource "kubectl_manifest" "optional" {
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata:
      name: spare
    spec:
      disruption:
        expireAfter: Never
      template:
        spec:
          nodeClassRef:
            name: nodes
          requirements:
            - {key: kubernetes.io/arch, operator: In, values: [amd64]}
      %{ if var.weighted }
      weight: 1
      %{ endif }
  YAML
}
