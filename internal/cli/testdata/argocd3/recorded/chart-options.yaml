# Recorded from Argo CD v3.3.14 by `make oracles`.
environment:
  ARGOCD_APP_NAME: team_pools
  ARGOCD_APP_NAMESPACE: nodes
  ARGOCD_APP_PARAMETERS: '[{"name":"version","string":"1.14.1"},{"array":["a.yaml","/chart/b.yaml","absent.yaml"],"name":"helm.valueFiles"},{"map":{"project":"$ARGOCD_APP_PROJECT_NAME"},"name":"helm.parameters"},{"map":{"commit":"$ARGOCD_APP_REVISION_SHORT,$HOME"},"name":"helm.stringParameters"},{"name":"helm.releaseName","string":"other"},{"map":{"text":"a.yaml"},"name":"helm.fileParameters"},{"name":"helm.ignoreMissingValueFiles","string":"true"},{"name":"helm.valuesObject","string":"list:
    [1, {a: \"on\"}]\n"},{"name":"helm.namespace","string":"elsewhere"},{"array":["example.com/v1/Gadget"],"name":"helm.apiVersions"}]'
  ARGOCD_APP_PROJECT_NAME: platform
  ARGOCD_APP_REVISION: abcdef0123456789abcdef0123456789abcdef01
  ARGOCD_APP_REVISION_SHORT: abcdef0
  ARGOCD_APP_REVISION_SHORT_8: abcdef01
  ARGOCD_APP_SOURCE_PATH: chart
  ARGOCD_APP_SOURCE_REPO_URL: https://git.example.com/repo
  ARGOCD_APP_SOURCE_TARGET_REVISION: main
  KUBE_API_VERSIONS: example.com/v1,example.com/v1/Widget
  KUBE_VERSION: 1.31.4
  PARAM_HELM_APIVERSIONS_0: example.com/v1/Gadget
  PARAM_HELM_FILEPARAMETERS_TEXT: a.yaml
  PARAM_HELM_IGNOREMISSINGVALUEFILES: "true"
  PARAM_HELM_NAMESPACE: elsewhere
  PARAM_HELM_PARAMETERS_PROJECT: $ARGOCD_APP_PROJECT_NAME
  PARAM_HELM_RELEASENAME: other
  PARAM_HELM_STRINGPARAMETERS_COMMIT: $ARGOCD_APP_REVISION_SHORT,$HOME
  PARAM_HELM_VALUEFILES_0: a.yaml
  PARAM_HELM_VALUEFILES_1: /chart/b.yaml
  PARAM_HELM_VALUEFILES_2: absent.yaml
  PARAM_HELM_VALUESOBJECT: |
    list: [1, {a: "on"}]
  PARAM_VERSION: 1.14.1
objects:
  ConfigMap/echo:
    apiVersion: v1
    data:
      gadget: "true"
      kubernetes: v1.31.4
      namespace: elsewhere
      release: other
      values: '{"commit":"abcdef0,","list":[1,{"a":"on"}],"project":"platform","size":"b","text":"size:
        a\n","zone":"b"}'
      widget: "false"
    kind: ConfigMap
    metadata:
      name: echo
