module "controller" {
  source       = "terraform-aws-modules/eks/aws//modules/karpenter"
  version      = "20.37.0"
  cluster_name = "shop"
}

resource "helm_release" "controller" {
  repository = "oci://public.ecr.aws/karpenter"
  chart      = "karpenter"
  name       = "karpenter"
  version    = "1.13.0"
}
