apiVersion: v1
kind: ConfigMap
metadata:
  name: echo
data:
  release: {{ .Release.Name }}
  values: {{ toJson .Values | quote }}
  gadget: {{ .Capabilities.APIVersions.Has "example.com/v1/Gadget" | quote }}
  widget: {{ .Capabilities.APIVersions.Has "example.com/v1/Widget" | quote }}
  {{- if not .Values.anyKubernetes }}
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  {{- end }}
  namespace: {{ .Release.Namespace }}
