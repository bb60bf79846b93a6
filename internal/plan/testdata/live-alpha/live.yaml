apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: launched
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/provisioner-name: web}
- apiVersion: karpenter.sh/v1alpha5
  kind: Machine
  metadata:
    name: web-1
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/provisioner-name: web}
  status: {nodeName: launched}
- apiVersion: v1
  kind: Node
  metadata:
    name: linked
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/provisioner-name: web}
  spec: {providerID: "aws:///eu-west-1a/i-02"}
- apiVersion: karpenter.sh/v1alpha5
  kind: Machine
  metadata:
    name: web-2
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/provisioner-name: web}
    annotations: {karpenter.sh/linked: "aws:///eu-west-1a/i-02"}
- apiVersion: v1
  kind: Node
  metadata:
    name: grouped
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {karpenter.sh/provisioner-name: web, eks.amazonaws.com/nodegroup: system}
- apiVersion: v1
  kind: Node
  metadata:
    name: unrelated
    creationTimestamp: "2999-01-01T00:00:00Z"
    labels: {eks.amazonaws.com/nodegroup: system}
