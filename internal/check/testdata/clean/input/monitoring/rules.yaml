groups:
  - name: capacity
    rules:
      - {alert: PoolFull, expr: karpenter_nodepools_usage / karpenter_nodepools_limit > 0.9}
