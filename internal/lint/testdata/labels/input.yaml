apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: values}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: ["m6i,m7i", "r7*"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: keys}
spec:
  template:
    metadata: {labels: {cost center: a}, annotations: {a/b/c: d}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: karpenter.k8s.aws/ec2nodeclass, operator: Exists}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ok}
spec:
  template:
    metadata: {labels: {"${KEY}": a}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: ok}
      requirements:
        - {key: team, operator: In, values: ["${TEAM}"]}
        - {key: tier, operator: In, values: [""]}
---
apiVersion: karpenter.sh/v1alpha1
kind: NodeOverlay
metadata: {name: spaces}
spec: {requirements: [{key: team, operator: In, values: ["a b"]}]}
