# A plugin of your own, for a sidecar that has both programs.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: karpenter-render-vault
spec:
  generate:
    # Without pipefail a refused render would reach Argo CD as an app with no objects.
    command: [bash, -o, pipefail, -c]
    args:
      - >-
        kustomize build . |
        karpenter-render render - --version "$ARGOCD_ENV_KARPENTER_VERSION" --crds never --annotate --allow placeholder |
        argocd-vault-plugin generate -
