apiVersion: app.k8s.io/v1beta1
kind: Application
metadata:
  name: another-projects-kind
