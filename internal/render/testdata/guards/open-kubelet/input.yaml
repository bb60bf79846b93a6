apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: main
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@latest}]
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
  kubelet:
    maxPod: 20
    maxPods: "20"
    serializeImagePulls: sometimes
    registerWithTaints: []
    imageGCHighThresholdPercent: 101
    kubeReserved: {cpu: 100m, memory: vcpus * 10}
    registryPullQPS: 10 # right
    shutdownGracePeriod: 30s # right
