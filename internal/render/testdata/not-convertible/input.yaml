apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: azure
spec:
  template:
    spec:
      nodeClassRef: {apiVersion: karpenter.azure.com/v1alpha2, kind: AKSNodeClass, name: default}
      requirements: []
---
apiVersion: karpenter.sh/v1alpha5
kind: Machine
metadata: {name: web-x7k2p}
---
apiVersion: compute.k8s.aws/v1beta1
kind: EC2NodeClass
metadata: {name: draft}
---
apiVersion: karpenter.sh/v1
kind: Nodepool
metadata: {name: typo}
---
apiVersion: karpenter.sh/v1alpha1
kind: NodeOverlay
metadata: {name: early}
