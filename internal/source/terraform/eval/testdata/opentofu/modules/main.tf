module "one" {
  source   = "./child"
  name     = "one"
  nullable = null
  required = null
}

module "counted" {
  source = "./child"
  count  = 2
  name   = count.index
}

module "each" {
  source   = "./child"
  for_each = { a = 1, b = 2 }
  name     = "${each.key}${each.value}${module.one.name}"
}

module "none" {
  source = "./child"
  count  = 0
  name   = "none"
}

module "disabled" {
  source = "./child"
  name   = "disabled"
  lifecycle {
    enabled = false
  }
}

resource "terraform_data" "kept" {
  for_each = toset(["x"])
  input    = each.value
}

output "one" { value = merge(module.one) }
output "counted" { value = [module.counted[*].name, module.counted[1].name, length(module.counted)] }
output "each" { value = { for key, instance in module.each : key => instance.name } }
output "none" { value = [one(module.none[*].name), try(module.none[0].name, "absent"), module.disabled == null] }
output "resource" { value = terraform_data.kept["x"].output }
