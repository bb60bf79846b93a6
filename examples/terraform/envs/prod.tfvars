cluster_name      = "prod"
karpenter_version = "1.14.0"

node_pools = {
  general = { cpu_limit = 1000 }
  batch   = { capacity_types = ["spot", "on-demand"], cpu_limit = 400 }
}
