apiVersion: karpenter-render.dev/v1
kind: KarpenterRender
metadata: {name: karpenter}
spec: {version: "1.99.0"}
