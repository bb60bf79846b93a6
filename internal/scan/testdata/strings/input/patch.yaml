- op: remove
  path: /spec/template/spec/nodeSelector/karpenter.sh~1provisioner-name
