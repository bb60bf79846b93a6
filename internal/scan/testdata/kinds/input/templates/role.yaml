{{- if .Values.rbac }}
kind: ClusterRole
metadata:
  name: {{ include "name" . }}
  labels:
    {{- include "labels" . | nindent 4 }}
rules:
  - apiGroups: ["karpenter.sh"]
    resources: ["provisioners"]
{{- end }}
