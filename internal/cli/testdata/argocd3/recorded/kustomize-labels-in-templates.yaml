# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"},{"map":{"team":"web"},"name":"kustomize.commonLabels"},{"name":"kustomize.labelWithoutSelector","string":"true"},{"name":"kustomize.labelIncludeTemplates","string":"true"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: overlay
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_KUSTOMIZE_COMMONLABELS_TEAM: web
  PARAM_KUSTOMIZE_LABELINCLUDETEMPLATES: "true"
  PARAM_KUSTOMIZE_LABELWITHOUTSELECTOR: "true"
  PARAM_VERSION: 1.14.1
objects:
  Deployment/web:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      labels:
        team: web
      name: web
    spec:
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
            team: web
        spec:
          containers:
          - image: web:1
            name: web
