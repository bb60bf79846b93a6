variable "karpenter_nodepool_limit" {}

locals {
  karpenter_nodepool_usage = var.karpenter_nodepool_limit
  conditions               = ["aws:ResourceTag/karpenter.sh/managed-by", "aws:ResourceTag/karpenter.sh/discovery"]
}
