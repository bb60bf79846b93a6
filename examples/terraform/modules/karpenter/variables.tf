variable "chart_version" {
  type = string
}

variable "cluster_name" {
  type = string
}

variable "node_role" {
  type = string
}

variable "security_group_id" {
  type = string
}

variable "ami_alias" {
  type = string
}

variable "node_pools" {
  type = map(object({
    capacity_types = optional(list(string), ["on-demand"])
    cpu_limit      = optional(number, 100)
  }))
}
