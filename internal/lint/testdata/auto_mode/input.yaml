apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: long}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: 481h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: sum}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: 400h
      terminationGracePeriod: 105h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: grace}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      terminationGracePeriod: 200h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: never}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: Never
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: prefix}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: [{key: karpenter.k8s.aws/instance-category, operator: In, values: [m]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: typo}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: [{key: eks.amazonaws.com/instance-catgory, operator: In, values: [m]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: windows}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: [{key: kubernetes.io/os, operator: In, values: [windows]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: subdomain}
spec:
  template:
    metadata: {labels: {ml.eks.amazonaws.com/team: a}}
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: domain}
spec:
  template:
    metadata: {labels: {eks.amazonaws.com/team: a}}
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-longest}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: 480h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-sum}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: 503h
      terminationGracePeriod: 1h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-placeholder}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      expireAfter: ${LIFE}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-linux}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: [{key: kubernetes.io/os, operator: In, values: [linux]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-newer}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
      requirements: [{key: eks.amazonaws.com/instance-accelerator-name, operator: In, values: [trainium]}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok-karpenter}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      expireAfter: 720h
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: half-moved}
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: EC2NodeClass, name: default}
      requirements: [{key: team.eks.amazonaws.com/name, operator: Exists}]
