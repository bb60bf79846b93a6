groups:
  - name: capacity
    rules:
      - {alert: PoolFull, expr: karpenter_nodepool_usage > 900}
