# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"},{"name":"kustomize.namePrefix","string":"a-"},{"array":["web:$ARGOCD_APP_REVISION_SHORT_8"],"name":"kustomize.images"},{"map":{"project":"$ARGOCD_APP_PROJECT_NAME"},"name":"kustomize.commonAnnotations"},{"name":"kustomize.namespace","string":"elsewhere"},{"name":"kustomize.commonAnnotationsEnvsubst","string":"true"},{"map":{"web":"3"},"name":"kustomize.replicas"},{"name":"kustomize.patches","string":"-
    {patch: \"- {op: add, path: /spec/paused, value: true}\", target: {kind: \"Deployment\"}}\n"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: overlay
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_KUSTOMIZE_COMMONANNOTATIONS_PROJECT: $ARGOCD_APP_PROJECT_NAME
  PARAM_KUSTOMIZE_COMMONANNOTATIONSENVSUBST: "true"
  PARAM_KUSTOMIZE_IMAGES_0: web:$ARGOCD_APP_REVISION_SHORT_8
  PARAM_KUSTOMIZE_NAMEPREFIX: a-
  PARAM_KUSTOMIZE_NAMESPACE: elsewhere
  PARAM_KUSTOMIZE_PATCHES: |
    - {patch: "- {op: add, path: /spec/paused, value: true}", target: {kind: "Deployment"}}
  PARAM_KUSTOMIZE_REPLICAS_WEB: "3"
  PARAM_VERSION: 1.14.1
objects:
  Deployment/a-web:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        project: platform
      name: a-web
      namespace: elsewhere
    spec:
      paused: true
      replicas: 3
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          annotations:
            project: platform
          labels:
            app: web
        spec:
          containers:
          - image: web:abcdef01
            name: web
