resource "helm_release" "nodes" {
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  version    = var.autoscaler

  set {
    name  = "settings.aws.clusterName"
    value = var.cluster
  }

  values = [
    yamlencode({
      settings = {
        aws = {
          # Made below.
          interruptionQueueName = aws_sqs_queue.events.name
          reservedENIs          = 1
        }
      }
    }),
    <<-YAML
      settings:
        aws:
          clusterEndpoint: ${module.eks.endpoint}
        featureGates:
          driftEnabled: true
    YAML
  ]
}

variable "autoscaler" {
  default = "v0.30.0"
}
