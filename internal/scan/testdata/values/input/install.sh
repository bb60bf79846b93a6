KARPENTER_VERSION="${KARPENTER_VERSION:-0.29.2}"
helm upgrade --install nodes oci://public.ecr.aws/karpenter/karpenter --version "$KARPENTER_VERSION" \
  --set settings.aws.clusterName=shop,settings.aws.isolatedVPC=true \
  --set "webhook.enabled=true"
