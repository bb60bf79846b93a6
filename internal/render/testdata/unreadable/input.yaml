apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
	name: tabs
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: {{ .Values.name }}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: "{{ .Values.name }}"
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: twice
spec:
  template:
    spec:
      nodeClassRef: {name: shared}
      requirements: []
  disruption: {expireAfter: Never}
  weight: 1
  weight: 2
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: joined
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: shared}
      requirements: []
apiVersion: v1
kind: ConfigMap
---
apiVersion: karpenter.sh/v1
kind: NodePool
spec: &loop [*loop]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: patch}
