KARPENTER_VERSION="${KARPENTER_VERSION:-0.29.2}"
helm upgrade --install nodes oci://public.ecr.aws/karpenter/karpenter --version "$KARPENTER_VERSION" \
  --set settings.clusterName=shop,settings.isolatedVPC=true \
  --set "webhook.enabled=true"
