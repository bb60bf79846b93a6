variable "name" { type = string }
variable "nullable" { default = "default" }

variable "required" {
  default  = "default"
  nullable = false
}

module "inner" { source = "./inner" }

output "name" { value = var.name }
output "nulls" { value = [var.nullable, var.required] }
output "paths" { value = [path.module, path.root, module.inner.path, file("place.txt"), file("${path.module}/place.txt")] }
