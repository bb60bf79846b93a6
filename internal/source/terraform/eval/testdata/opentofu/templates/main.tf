locals {
  zones  = ["a", "b"]
  source = "cpu: $${cpu}"
}

output "indented" {
  value = <<-EOT
    zones:
    %{~for zone in local.zones}
      - ${zone}
    %{~endfor}
    %{if length(local.zones) > 2~}
    many: true
    %{else~}
    many: false
    %{endif~}
    script: $${HOME} %%{x}
  EOT
}

output "file" { value = templatefile("pool.tftpl", { name = "web", labels = { a = 1 } }) }
output "string" { value = templatestring(local.source, { cpu = 4 }) }
output "whole" { value = templatefile("whole.tftpl", { items = [1] }) }
