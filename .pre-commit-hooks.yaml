# Both hooks read the whole repository, since a NodePool depends on its EC2NodeClass and an overlay on its base.
- id: karpenter-render-check
  name: karpenter-render check
  description: Check Karpenter manifests, workloads and chart values in each cluster.
  language: golang
  entry: karpenter-render check
  pass_filenames: false
  types: [text]
- id: karpenter-render-migrate
  name: karpenter-render migrate
  description: Rewrite Karpenter manifests in place for one Karpenter version.
  language: golang
  entry: karpenter-render migrate .
  pass_filenames: false
  types: [text]
