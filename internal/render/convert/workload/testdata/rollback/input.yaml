apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  template:
    spec:
      tolerations:
        - {key: karpenter.sh/disrupted, operator: Exists}
      nodeSelector:
        karpenter.k8s.aws/instance-tenancy: dedicated
        topology.k8s.aws/zone-id: euw1-az1
      containers: [{name: app, image: shop/app:3}]
