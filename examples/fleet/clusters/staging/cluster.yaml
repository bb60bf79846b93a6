name: staging
karpenterVersion: "1.14.1"
