apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: ubuntu
  annotations:
    compatibility.karpenter.k8s.aws/v1beta1-ubuntu: amiFamily,blockDeviceMappings
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: AL2
  amiSelectorTerms: [{id: ami-1}, {name: jammy}]
  blockDeviceMappings:
    - deviceName: /dev/sda1
      rootVolume: true
      ebs:
        encrypted: true
        volumeType: gp3
        volumeSize: 20Gi
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: ubuntu-disks
  annotations:
    compatibility.karpenter.k8s.aws/v1beta1-ubuntu: amiFamily
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiFamily: AL2
  amiSelectorTerms: [{id: ami-1}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: pinned
spec:
  role: nodes
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  metadataOptions: {httpPutResponseHopLimit: 2}
  amiSelectorTerms:
    - alias: al2023@v20240807
  userData: |
    kind: NodeConfig
