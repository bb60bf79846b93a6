apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: {{ .Values.settings.aws.clusterName }}
