apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: main}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@v20250601}]
  subnetSelectorTerms: [{id: subnet-1}]
  securityGroupSelectorTerms: [{id: sg-1}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: office-hours}
spec:
  disruption:
    consolidateAfter: 1m
    budgets:
      - {nodes: "1"}
      - {nodes: "0", schedule: "0 9 * * mon-fri", duration: 8h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: window}
spec:
  disruption:
    consolidateAfter: 1m
    budgets:
      - {nodes: "2", schedule: "0 1 * * sat", duration: 4h}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: frozen}
spec:
  disruption:
    consolidateAfter: 1m
    budgets:
      - {nodes: 10%}
      - {nodes: "0", reasons: [Drifted]}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: annotated}
spec:
  template:
    metadata: {annotations: {karpenter.sh/do-not-disrupt: "true"}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: static-full}
spec:
  replicas: 3
  limits: {nodes: 3}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: static-spare}
spec:
  replicas: 3
  limits: {nodes: "4"}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: static-roomy}
spec:
  replicas: 3
  limits: {nodes: "6"}
  disruption: {consolidateAfter: 0s, budgets: [{nodes: 100%}]}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: main}
      requirements: []
