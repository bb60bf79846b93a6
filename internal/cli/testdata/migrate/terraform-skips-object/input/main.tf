resource "kubectl_manifest" "batch" {
  apply_only = true
  yaml_body  = file("batch.yaml")
}
