apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
      kubelet: {systemReserved: {cpu: "1"}}
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: shared
spec:
  role: nodes
  securityGroupSelectorTerms: [{id: sg-1}]
  amiFamily: AL2
  subnetSelectorTerms:
    - tags: {env: "a,b", tier: private}
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20Gi}}]
