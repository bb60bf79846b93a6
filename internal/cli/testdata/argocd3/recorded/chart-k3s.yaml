# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"},{"name":"helm.kubeVersion","string":"v1.32.2+k3s1"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: chart
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_HELM_KUBEVERSION: v1.32.2+k3s1
  PARAM_VERSION: 1.14.1
objects:
  ConfigMap/echo:
    apiVersion: v1
    data:
      gadget: "false"
      kubernetes: v1.32.2
      namespace: nodes
      release: pools
      values: '{"size":"small"}'
      widget: "true"
    kind: ConfigMap
    metadata:
      name: echo
