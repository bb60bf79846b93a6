apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: no-pods}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {maxPods: 0}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: blank}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {evictionHard: {nodefs.available: "", pid.available: ""}}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: dns}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {clusterDNS: [kube-dns]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: images}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet: {imageGCHighThresholdPercent: 70}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ok}
spec:
  amiSelectorTerms: [{alias: "al2023@latest"}]
  kubelet:
    podsPerCore: 0
    clusterDNS: ["fd00::a", "${DNS}"]
    evictionHard: {memory.available: 2.5%}
    imageGCHighThresholdPercent: 90
