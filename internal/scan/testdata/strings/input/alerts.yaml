groups:
  - name: capacity
    rules:
      - expr: karpenter_provisioner_usage / karpenter_nodepools_limit > 0.9
      - expr: rate(karpenter_pods_startup_time_seconds_count[5m])
      - expr: karpenter_provisioner_usage_pct > 90
      - expr: karpenter_nodes_created_total + karpenter_ignored_pod_count
      - expr: count by (label_karpenter_sh_provisioner_name) (kube_node_labels)
      - record: fleet:karpenter_nodes_created:rate5m
      # Once karpenter_nodes_created.
