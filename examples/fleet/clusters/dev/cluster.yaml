name: dev
karpenterVersion: "1.14.1"
