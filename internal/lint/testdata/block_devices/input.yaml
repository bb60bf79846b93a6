apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: incomplete}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings:
    - {ebs: {volumeSize: 40Gi}}
    - {deviceName: /dev/xvdc}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: twice}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 40Gi}}
    - {deviceName: /dev/xvda, ebs: {volumeSize: 50Gi}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: types}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 40Gi, volumeType: gp2, throughput: 250}}
    - {deviceName: /dev/xvdb, ebs: {volumeSize: 40Gi, volumeType: io2}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: decimal}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 20G}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: os-volume}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 200Gi}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 4Gi}}
    - {deviceName: /dev/xvdb, ebs: {volumeSize: 200Gi, volumeType: gp3, iops: 6000, throughput: 250}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-second-disk}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings:
    - {deviceName: /dev/xvdb, ebs: {volumeSize: 200Gi}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: throughput-ratio}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, volumeType: gp3, throughput: 1000}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok-ratio}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, volumeType: gp3, throughput: 1000, iops: 4000}}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: root-is-system}
spec:
  amiSelectorTerms: [{alias: "bottlerocket@latest"}]
  blockDeviceMappings:
  - {deviceName: /dev/xvda, rootVolume: true, ebs: {volumeSize: 4Gi}}
  - {deviceName: /dev/xvdb, ebs: {volumeSize: 80Gi}}
