cluster_name      = "dev"
karpenter_version = "1.14.1"
ami_alias         = "al2023@v20251103"

node_pools = {
  general = { capacity_types = ["spot"] }
}
