# Leaving 0.32 needs the word that the Provisioners may go.
apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata:
  name: karpenter
spec:
  version: "0.37.8"
  from: "0.32.10"
  crds: never
