terraform {
  backend "s3" {}
}

variable "cluster_name" {
  type = string
}

variable "karpenter_version" {
  type = string
}

variable "ami_alias" {
  type    = string
  default = "al2023@v20251007"
}

variable "node_pools" {
  type = any
}

resource "aws_iam_role" "node" {
  name = "${var.cluster_name}-node"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

data "aws_eks_cluster" "this" {
  name = var.cluster_name
}

module "karpenter" {
  source = "./modules/karpenter"

  chart_version     = var.karpenter_version
  cluster_name      = var.cluster_name
  node_role         = aws_iam_role.node.name
  security_group_id = data.aws_eks_cluster.this.vpc_config[0].cluster_security_group_id
  ami_alias         = var.ami_alias
  node_pools        = var.node_pools
}
