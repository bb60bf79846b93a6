plain   = "terraform.tfvars"
json    = "terraform.tfvars"
auto    = "terraform.tfvars"
flag    = "terraform.tfvars"
whole   = { b = 2 }
release = 1.10
any     = { a = 1, b = "x" }
zones   = ["b", "a", "b"]
pools = {
  web   = { extra = true }
  batch = { cpu = null, budget = {}, disk = { size = "30" } }
}
