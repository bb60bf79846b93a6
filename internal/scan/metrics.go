package scan

import (
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

const metricPrefix = "karpenter_"

// judgeMetric judges a whole name, since many old names are prefixes of new ones. A histogram's
// series keep their suffix.
func (t table) judgeMetric(metric string, target release.Release) (Dead, bool) {
	for _, suffix := range []string{"", "_bucket", "_sum", "_count"} {
		name, _ := strings.CutSuffix(strings.TrimPrefix(metric, metricPrefix), suffix)
		if dead, ok := t.judge(name, target); ok {
			if dead.Name = metric; dead.Successor != "" {
				dead.Successor = metricPrefix + dead.Successor + suffix
				dead.advice = "Use " + dead.Successor + ", and check the labels in the query, which may differ."
			}
			return dead, true
		}
	}
	return Dead{}, false
}

// metrics has the names as Karpenter's code defines them, without the prefix. Upstream's guides misspell several.
func metrics() table {
	return table{
		{name: "allocation_controller_scheduling_duration_seconds", gone: "0.27", next: "provisioner_scheduling_duration_seconds"},
		{name: "deprovisioning_replacement_node_initialized_seconds", gone: "0.28", next: "deprovisioning_replacement_machine_initialized_seconds"},
		{name: "machines_created", gone: "0.33", next: "nodeclaims_created"},
		{name: "machines_terminated", gone: "0.33", next: "nodeclaims_terminated"},
		{name: "machines_disrupted", gone: "0.33", next: "nodeclaims_disrupted"},
		{name: "machines_launched", gone: "0.33", next: "nodeclaims_launched"},
		{name: "machines_registered", gone: "0.33", next: "nodeclaims_registered"},
		{name: "machines_initialized", gone: "0.33", next: "nodeclaims_initialized"},
		{name: "machines_drifted", gone: "0.33", next: "nodeclaims_drifted"},
		{name: "provisioner_limit", gone: "0.33", next: "nodepool_limit"},
		{name: "provisioner_usage", gone: "0.33", next: "nodepool_usage"},
		{name: "provisioner_usage_pct", gone: "0.33"},
		{name: "deprovisioning_actions_performed", gone: "0.33", next: "disruption_actions_performed_total"},
		{name: "deprovisioning_evaluation_duration_seconds", gone: "0.33", next: "disruption_evaluation_duration_seconds"},
		{name: "deprovisioning_eligible_machines", gone: "0.33", next: "disruption_eligible_nodes"},
		{name: "deprovisioning_consolidation_timeouts", gone: "0.33", next: "disruption_consolidation_timeouts_total"},
		{name: "deprovisioning_replacement_machine_launch_failure_counter", gone: "0.33", next: "disruption_replacement_nodeclaim_failures_total"},
		{name: "deprovisioning_replacement_machine_initialized_seconds", gone: "0.33", next: "disruption_replacement_nodeclaim_initialized_seconds"},
		{name: "cloudprovider_instance_type_price_estimate", gone: "0.36", next: "cloudprovider_instance_type_offering_price_estimate"},
		{name: "nodeclaims_created", gone: "1.0", next: "nodeclaims_created_total"},
		{name: "nodeclaims_terminated", gone: "1.0", next: "nodeclaims_terminated_total"},
		{name: "nodeclaims_disrupted", gone: "1.0", next: "nodeclaims_disrupted_total"},
		{name: "nodes_created", gone: "1.0", next: "nodes_created_total"},
		{name: "nodes_terminated", gone: "1.0", next: "nodes_terminated_total"},
		{name: "nodes_leases_deleted", gone: "1.0", next: "nodes_leases_deleted_total"},
		{name: "interruption_received_messages", gone: "1.0", next: "interruption_received_messages_total"},
		{name: "interruption_deleted_messages", gone: "1.0", next: "interruption_deleted_messages_total"},
		{name: "nodepool_limit", gone: "1.0", next: "nodepools_limit"},
		{name: "nodepool_usage", gone: "1.0", next: "nodepools_usage"},
		{name: "disruption_actions_performed_total", gone: "1.0", next: "voluntary_disruption_decisions_total"},
		{name: "disruption_evaluation_duration_seconds", gone: "1.0", next: "voluntary_disruption_decision_evaluation_duration_seconds"},
		{name: "disruption_eligible_nodes", gone: "1.0", next: "voluntary_disruption_eligible_nodes"},
		{name: "disruption_consolidation_timeouts_total", gone: "1.0", next: "voluntary_disruption_consolidation_timeouts_total"},
		{name: "disruption_replacement_nodeclaim_failures_total", gone: "1.0", next: "voluntary_disruption_queue_failures_total"},
		{name: "disruption_budgets_allowed_disruptions", gone: "1.0", next: "nodepools_allowed_disruptions"},
		{name: "nodes_termination_time_seconds", gone: "1.0", next: "nodes_termination_duration_seconds"},
		{name: "pods_startup_time_seconds", gone: "1.0", next: "pods_startup_duration_seconds"},
		{name: "provisioner_scheduling_simulation_duration_seconds", gone: "1.0", next: "scheduler_scheduling_duration_seconds"},
		{name: "provisioner_scheduling_queue_depth", gone: "1.0", next: "scheduler_queue_depth"},
		{name: "interruption_message_latency_time_seconds", gone: "1.0", next: "interruption_message_queue_duration_seconds"},
		{name: "nodeclaims_launched", gone: "1.0"},
		{name: "nodeclaims_registered", gone: "1.0"},
		{name: "nodeclaims_initialized", gone: "1.0"},
		{name: "nodeclaims_drifted", gone: "1.0"},
		{name: "disruption_replacement_nodeclaim_initialized_seconds", gone: "1.0"},
		{name: "disruption_queue_depth", gone: "1.0"},
		{name: "disruption_nodes_disrupted_total", gone: "1.0"},
		{name: "disruption_pods_disrupted_total", gone: "1.0"},
		{name: "nodes_eviction_queue_depth", gone: "1.0"},
		{name: "provisioner_scheduling_duration_seconds", gone: "1.0"},
		{name: "interruption_actions_performed", gone: "1.0"},
		{name: "consistency_errors", gone: "1.0"},
		{name: "nodes_leases_deleted_total", gone: "1.1"},
		{name: "ignored_pod_count", gone: "1.3", next: "scheduler_ignored_pods_count"},
		{name: "pods_scheduling_undecided_time_seconds", gone: "1.3", next: "pods_provisioning_scheduling_undecided_time_seconds"},
		{name: "pods_pods_drained_total", gone: "1.7", next: "pods_drained_total"},
		{name: "nodes_eviction_requests_total", gone: "1.9", next: "pods_eviction_requests_total"},
	}
}
