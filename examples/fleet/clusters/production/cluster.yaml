name: production
karpenterVersion: "1.14.1"
