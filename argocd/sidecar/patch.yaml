# A JSON patch, which appends. A strategic merge would make the sidecar container 0, and so
# the default of `kubectl logs` and the target of your own patches of /containers/0.
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: karpenter-render
    image: karpenter-render-sidecar
    # Argo CD's init container copies this program into var-files.
    command: [/var/run/argocd/argocd-cmp-server]
    env:
      # Argo CD does not pass these settings to a plugin.
      - name: KARPENTER_RENDER_KUSTOMIZE_BUILD_OPTIONS
        valueFrom:
          configMapKeyRef: {name: argocd-cm, key: kustomize.buildOptions, optional: true}
      - name: KARPENTER_RENDER_HELM_VALUES_FILE_SCHEMES
        valueFrom:
          configMapKeyRef: {name: argocd-cm, key: helm.valuesFileSchemes, optional: true}
      # Helm and the CRD cache need a home that can be written.
      - name: HOME
        value: /tmp
      # Go's collector works harder as a render nears the container's limit.
      - name: GOMEMLIMIT
        valueFrom:
          resourceFieldRef: {resource: limits.memory, divisor: "1"}
    resources:
      requests: {cpu: 50m, memory: 128Mi}
      limits: {memory: 2Gi}
    securityContext:
      runAsNonRoot: true
      runAsUser: 999
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
    volumeMounts:
      - {name: var-files, mountPath: /var/run/argocd}
      - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
      # Not the repo-server's own /tmp, which holds every repository.
      - {name: karpenter-render-tmp, mountPath: /tmp}
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: karpenter-render-tmp
    emptyDir: {}
