helm upgrade --install karpenter oci://public.ecr.aws/karpenter/karpenter --version 1.14.1 \
  --set settings.clusterName=prod \
  --set controller.resource.limits.cpu=1 \
  --set tolerations[0].key=system
