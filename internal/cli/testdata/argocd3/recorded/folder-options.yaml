# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"},{"name":"directory.recurse","string":"true"},{"name":"directory.exclude","string":"*/draft.*"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: folder
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_DIRECTORY_EXCLUDE: '*/draft.*'
  PARAM_DIRECTORY_RECURSE: "true"
  PARAM_VERSION: 1.14.1
objects:
  ConfigMap/deep:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: deep
  ConfigMap/top:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: top
