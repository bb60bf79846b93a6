# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: plugins
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_VERSION: 1.14.1
objects:
  ConfigMap/echo:
    apiVersion: v1
    data:
      gadget: "false"
      namespace: nodes
      release: inflated
      values: '{"anyKubernetes":true,"size":"small"}'
      widget: "false"
    kind: ConfigMap
    metadata:
      name: echo
sidecar:
  KARPENTER_RENDER_KUSTOMIZE_BUILD_OPTIONS: --enable-alpha-plugins --load-restrictor
    LoadRestrictionsNone
