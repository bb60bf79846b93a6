locals {
  pools = { web = { cpu = 8, spot = true }, batch = { cpu = 64, spot = false } }
  zones = ["b", "a", "b"]
  none  = null
}

output "arithmetic" { value = [1 + 2 * 3, 7 / 2, 7 % 3, -local.pools.web.cpu, "2" + 3, 1.10, "${1.10}", "v${1.10}", 1e3] }
output "comparison" { value = [1 < 2, "1" == 1, null == local.none, [] == tolist([]), ["a"] == ["a"], "a" != "b", 2 >= "2"] }
output "logic" { value = [true && false, !true, "true" || false, false && local.none.a, true || local.none.a] }
output "conditions" { value = [true ? 1 : "a", false ? [] : [1], true ? { a = 1 } : {}, true ? null : 1, "true" ? "y" : "n", true ? 1 : local.none.a] }
output "unified" { value = [true ? [1] : ["a", "b"], true ? { a = 1 } : { b = "x" }, false ? null : { a = 1 }] }
output "indexes" { value = [local.pools["web"].cpu, local.zones[1], local.zones["0"], local.zones.2, { 1 = "a" }[1], { (local.zones[0]) = 1 }] }
output "splats" { value = [values(local.pools)[*].cpu, local.pools.web[*].cpu, local.none[*], values(local.pools).*.spot, [[{ a = 1 }]][*][0].a] }
output "for_list" { value = [for i, zone in local.zones : "${i}${zone}" if zone != "a"] }
output "for_map" { value = { for name, pool in local.pools : upper(name) => pool.cpu } }
output "for_set" { value = [for key, zone in toset(local.zones) : key == zone ? zone : ""] }
output "for_group" { value = { for i, zone in local.zones : zone => i... } }
output "expansion" { value = [max([1, 3, 2]...), merge(values(local.pools)...)] }
output "try" { value = [try(local.pools.gpu.cpu, 0), try(local.pools.web.cpu, 0), try(local.none, 1), try(tonumber("x"), local.zones[9], 2)] }
output "try_nested" { value = [try({ a = local.pools.gpu }, "whole"), try([for p in local.pools : p.gpu], "loop"), try("a${local.none}", "text")] }
output "can" { value = [can(local.zones[3]), can(local.zones[2]), can({ for z in local.zones : z => 1 }), can(toset(local.zones)[0]), can(1 + "a")] }
output "can_condition" { value = [can(local.none ? 1 : 2), can("x" ? 1 : 2), can([for x in local.none : x]), can("a${local.zones}")] }
output "paths" { value = [path.module, path.root, terraform.workspace] }
