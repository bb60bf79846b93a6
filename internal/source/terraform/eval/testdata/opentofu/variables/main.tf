variable "unset" { default = "default" }
variable "plain" { default = "default" }
variable "json" { default = "default" }
variable "auto" { default = "default" }
variable "flag" { default = "default" }
variable "whole" { default = { a = 1 } }
variable "release" { type = string }
variable "any" { type = map(any) }
variable "zones" { type = set(string) }

variable "pools" {
  type = map(object({
    cpu    = optional(number, 8)
    taint  = optional(string)
    budget = optional(object({ nodes = optional(string, "10%") }))
    disk   = optional(object({ size = optional(number, 20) }), {})
  }))
}

output "order" { value = [var.unset, var.plain, var.json, var.auto, var.flag, var.whole] }
output "types" { value = [var.release, var.any, var.zones, var.pools] }
