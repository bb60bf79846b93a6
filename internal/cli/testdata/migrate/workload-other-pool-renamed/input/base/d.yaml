apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata:
      labels: {a: b}
    spec:
      nodeSelector:
        karpenter.sh/provisioner-name: web
      containers: [{name: a, image: a}]
