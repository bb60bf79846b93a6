# `make oracles` has Argo CD 3 render each source of repo/, and writes recorded/<name>.yaml.
# buildOptions is argocd-cm's kustomize.buildOptions. With statesVersion, the sidecar is told Argo CD's version.
- name: chart
  source: {path: chart}
- name: chart-options
  source:
    path: chart
    helm:
      releaseName: other
      namespace: elsewhere
      apiVersions: [example.com/v1/Gadget]
      valueFiles: [a.yaml, /chart/b.yaml, absent.yaml]
      ignoreMissingValueFiles: true
      valuesObject: {list: [1, {a: "on"}]}
      parameters:
        - {name: project, value: $ARGOCD_APP_PROJECT_NAME}
        - {name: commit, value: "$ARGOCD_APP_REVISION_SHORT,$HOME", forceString: true}
      fileParameters: [{name: text, path: a.yaml}]
- name: chart-k3s
  source: {path: chart, helm: {kubeVersion: v1.32.2+k3s1}}
- name: chart-eks
  source: {path: chart, helm: {kubeVersion: 1.32.2-eks-1a2b3c4}}
- name: chart-repeated-values
  statesVersion: true
  source: {path: chart, helm: {valueFiles: [a.yaml, b.yaml, a.yaml]}}
- name: chart-harmlessly-repeated-values
  source: {path: chart, helm: {valueFiles: [a.yaml, zones/c.yaml, a.yaml]}}
- name: chart-optional-glob
  statesVersion: true
  source: {path: chart, helm: {valueFiles: [zones/*.yaml], ignoreMissingValueFiles: true}}

- name: kustomize-options
  source:
    path: overlay
    kustomize:
      namePrefix: a-
      namespace: elsewhere
      images: ["web:$ARGOCD_APP_REVISION_SHORT_8"]
      replicas: [{name: web, count: 3}]
      commonAnnotations: {project: $ARGOCD_APP_PROJECT_NAME}
      commonAnnotationsEnvsubst: true
      patches: [{target: {kind: Deployment}, patch: "- {op: add, path: /spec/paused, value: true}"}]
- name: kustomize-labels-in-templates
  source: {path: overlay, kustomize: {commonLabels: {team: web}, labelWithoutSelector: true, labelIncludeTemplates: true}}
- name: kustomize-component-glob
  source: {path: overlay, kustomize: {components: [../components/*]}}
- name: kustomize-optional-components
  source: {path: overlay, kustomize: {components: [../components/o*, ../absent, ../components/two], ignoreMissingComponents: true}}
- name: kustomize-managed-by
  buildOptions: --enable-managedby-label
  source: {path: overlay}
- name: kustomize-inert-flags
  buildOptions: --env A=b -e C --mount type=tmpfs,dst=/x --network-name x --as-current-user --stack-trace --reorder none --helm-debug
  source: {path: overlay}
- name: kustomize-helm-flags
  buildOptions: --enable-helm --load-restrictor LoadRestrictionsNone --helm-kube-version 1.29.0 --helm-api-versions example.com/v1/Gadget
  source: {path: inflated}
- name: kustomize-helm-k3s
  buildOptions: --enable-helm --load-restrictor=LoadRestrictionsNone
  source: {path: inflated, kustomize: {kubeVersion: v1.32.2+k3s1}}
- name: kustomize-helm-as-plugin
  buildOptions: --enable-alpha-plugins --load-restrictor LoadRestrictionsNone
  source: {path: plugins}

- name: folder
  source: {path: folder}
- name: folder-options
  source: {path: folder, directory: {recurse: true, exclude: "*/draft.*"}}
