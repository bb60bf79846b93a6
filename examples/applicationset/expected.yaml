---
# Source: pools/templates/class.yaml
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: general
  annotations:
    karpenter-render.dev/source-api: karpenter.k8s.aws/v1beta1
spec:
  amiSelectorTerms:
    - alias: al2023@latest
  role: KarpenterNodeRole-staging
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: staging
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: staging
  metadataOptions:
    httpEndpoint: enabled
    httpProtocolIPv6: disabled
    httpPutResponseHopLimit: 2
    httpTokens: required

---
# Source: pools/templates/pool.yaml
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
  annotations:
    karpenter-render.dev/source-api: karpenter.sh/v1beta1
    karpenter-render.dev/warnings: "forceful-expiry: Nodes expire after 168h. From Karpenter 1.0, expiry does not wait for disruption budgets or a replacement node, and older nodes are drained as soon as 1.0 starts. To avoid that, set expireAfter: Never before the controller reaches 1.0. Changing it afterwards replaces the nodes."
spec:
  limits:
    cpu: "100"
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
  template:
    spec:
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: general
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: [spot]
      expireAfter: 168h
---
# Source: pools/templates/class.yaml
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: general
spec:
  amiFamily: AL2023
  role: KarpenterNodeRole-production
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: production
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: production

---
# Source: pools/templates/pool.yaml
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: general
spec:
  limits:
    cpu: "100"
  disruption:
    consolidationPolicy: WhenUnderutilized
    expireAfter: 168h
  template:
    spec:
      nodeClassRef:
        name: general
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          values: [spot]
