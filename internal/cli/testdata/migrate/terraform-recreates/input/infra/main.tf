resource "kubectl_manifest" "batch" {
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1beta1
    kind: NodePool
    metadata:
      name: batch
    spec:
      disruption:
        expireAfter: Never
      template:
        spec:
          nodeClassRef:
            name: nodes
          requirements:
            - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
  YAML
}

resource "kubernetes_manifest" "web" {
  manifest = yamldecode(file("${path.module}/web.yaml"))
}
