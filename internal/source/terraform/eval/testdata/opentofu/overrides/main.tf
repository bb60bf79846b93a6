locals {
  a = "main"
  b = "main"
}

variable "size" {
  type    = string
  default = 1
}

output "values" { value = [local.a, local.b, var.size, local.tool] }
