resource "kubernetes_cluster_role" "viewer" {
  rule {
    api_groups = ["karpenter.sh"]
    resources  = ["machines"]
  }
}
