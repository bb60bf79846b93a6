apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-karpenter
  namespace: {{ .Release.Namespace }}
  labels: {app.kubernetes.io/name: karpenter}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: karpenter}
  template:
    metadata:
      labels: {app.kubernetes.io/name: karpenter}
    spec:
      containers:
        - name: controller
          image: public.ecr.aws/karpenter/controller:{{ .Chart.AppVersion }}
          env:
            - {name: KARPENTER_SERVICE, value: {{ .Release.Name }}-karpenter}
            - {name: WEBHOOK_PORT, value: "9443"}
          ports:
            - {name: http-metrics, containerPort: 8080}
            - {name: https-webhook, containerPort: 9443}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-karpenter
  namespace: {{ .Release.Namespace }}
  labels: {app.kubernetes.io/name: karpenter}
spec:
  selector: {app.kubernetes.io/name: karpenter}
  ports:
    - {name: http-metrics, port: 8080, targetPort: http-metrics}
    - {name: https-webhook, port: 9443, targetPort: https-webhook}
