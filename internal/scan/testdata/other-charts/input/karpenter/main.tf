module "karpenter" {
  source  = "terraform-aws-modules/eks/aws//modules/karpenter"
  version = "20.8.5"
}

resource "helm_release" "balancer" {
  chart   = "balancer"
  version = "1.0.0"
  set {
    name  = "settings.aws.clusterName"
    value = "shop"
  }
}
