apiVersion: v2
name: karpenter
version: 0.1.0
