resource "kubectl_manifest" "pool" {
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
