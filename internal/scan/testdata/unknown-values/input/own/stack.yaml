karpenter:
  replica: 3
  settings:
    pools: 2
