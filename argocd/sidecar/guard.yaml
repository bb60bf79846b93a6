# Changes nothing. It fails the build if there is no such Deployment, where patch.yaml would be skipped in silence.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
