package scan

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/testenv"
)

// The names are written out by the last minor version that has them, so that a row missing from the table fails.
func TestEveryRemovedNameIsFound(t *testing.T) {
	for last, names := range map[string]string{
		"0.26": "karpenter_allocation_controller_scheduling_duration_seconds",
		"0.27": "karpenter.sh/machine-name karpenter.k8s.aws/instance-ami-id karpenter_deprovisioning_replacement_node_initialized_seconds",
		"0.29": "karpenter.sh/voluntary-disruption",
		"0.32": `karpenter.sh/v1alpha5 karpenter.k8s.aws/v1alpha1 karpenter-global-settings karpenter.sh/provisioner-name
			karpenter.k8s.aws/instance-pods karpenter.sh/provisioner-hash karpenter.k8s.aws/nodetemplate-hash
			karpenter.sh/emptiness-timestamp karpenter.sh/linked
			karpenter_machines_created karpenter_machines_terminated karpenter_machines_disrupted karpenter_machines_launched
			karpenter_machines_registered karpenter_machines_initialized karpenter_machines_drifted
			karpenter_provisioner_limit karpenter_provisioner_usage karpenter_provisioner_usage_pct
			karpenter_deprovisioning_actions_performed karpenter_deprovisioning_evaluation_duration_seconds
			karpenter_deprovisioning_eligible_machines karpenter_deprovisioning_consolidation_timeouts
			karpenter_deprovisioning_replacement_machine_launch_failure_counter
			karpenter_deprovisioning_replacement_machine_initialized_seconds`,
		"0.35": "karpenter_cloudprovider_instance_type_price_estimate",
		"0.37": `karpenter.sh/do-not-evict karpenter.sh/do-not-consolidate karpenter.sh/disruption karpenter.sh/managed-by
			karpenter_nodeclaims_created karpenter_nodeclaims_terminated karpenter_nodeclaims_disrupted karpenter_nodeclaims_launched
			karpenter_nodeclaims_registered karpenter_nodeclaims_initialized karpenter_nodeclaims_drifted
			karpenter_nodepool_limit karpenter_nodepool_usage karpenter_disruption_actions_performed_total
			karpenter_disruption_evaluation_duration_seconds karpenter_disruption_eligible_nodes
			karpenter_disruption_consolidation_timeouts_total karpenter_disruption_replacement_nodeclaim_failures_total
			karpenter_disruption_replacement_nodeclaim_initialized_seconds karpenter_disruption_budgets_allowed_disruptions
			karpenter_disruption_queue_depth karpenter_disruption_nodes_disrupted_total karpenter_disruption_pods_disrupted_total
			karpenter_nodes_eviction_queue_depth karpenter_nodes_created karpenter_nodes_terminated karpenter_nodes_leases_deleted
			karpenter_nodes_termination_time_seconds karpenter_pods_startup_time_seconds
			karpenter_provisioner_scheduling_simulation_duration_seconds karpenter_provisioner_scheduling_queue_depth
			karpenter_provisioner_scheduling_duration_seconds karpenter_interruption_received_messages
			karpenter_interruption_deleted_messages karpenter_interruption_message_latency_time_seconds
			karpenter_interruption_actions_performed karpenter_consistency_errors`,
		"1.0": "karpenter.sh/v1beta1 karpenter.k8s.aws/v1beta1 karpenter.k8s.aws/cluster karpenter_nodes_leases_deleted_total",
		"1.2": "karpenter_ignored_pod_count karpenter_pods_scheduling_undecided_time_seconds",
		"1.6": "karpenter_pods_pods_drained_total",
		"1.8": "karpenter_nodes_eviction_requests_total",
	} {
		all := release.All()
		i := slices.Index(all, release.LastPatchOf(last))
		for name := range strings.FieldsSeq(names) {
			for path, format := range map[string]string{
				"a.yaml": "x: |\n  sum(%s)\n", "a.json": "{\n\"expr\": \"%s{a=\\\"b\\\"}\"}", "a.tf": "x = [\n\"%s\"]",
				"broken.yaml": "\t{{\n%s", "a.md": "\n`%s`",
			} {
				texts := map[string]string{path: fmt.Sprintf(format, name)}
				if got := Find(texts, all[i]); len(got) > 0 {
					t.Errorf("%s in %s gives %q on %s", name, path, got, all[i])
				}
				if got := Find(texts, all[i+1]); len(got) != 1 || got[0].Position != (finding.Position{File: path, Line: 2}) {
					t.Errorf("%s in %s gives %q on %s", name, path, got, all[i+1])
				}
			}
		}
	}
}

// chart-reads.tsv lists the values that the templates of each release's chart read.
func TestChartValuesAgreeWithUpstream(t *testing.T) {
	file, err := os.Open(filepath.Join(testenv.UpstreamData(t), "chart-reads.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	newest := release.MustParse(rows[len(rows)-1][0]) // the file may lack a release that was added later
	var ever, now []string
	for _, row := range rows[1:] {
		r, value := release.MustParse(row[0]), row[1]
		if c, ok := removedPrefix(release.ChartValue, value, r); ok {
			t.Errorf("the chart of %s reads %s: %s", r, value, c.Message())
		}
		ever = append(ever, value)
		if r == newest {
			now = append(now, value)
		}
	}
	slices.Sort(ever)
	for _, value := range slices.Compact(ever) {
		stillRead := slices.ContainsFunc(now, func(read string) bool {
			return strings.HasPrefix(value+".", read+".") || strings.HasPrefix(read, value+".")
		})
		got := Find(map[string]string{"up.sh": "helm install k karpenter/karpenter --set " + value + "=x"}, newest)
		if !stillRead && (len(got) != 1 || got[0].Field != value) {
			t.Errorf("the newest chart no longer reads %s, which gives %q", value, got)
		}
	}
}

func TestVariablesOfAMirroredController(t *testing.T) {
	for image, want := range map[string]int{
		"registry.example.com/mirror/karpenter:1.0.8":      1,
		"mcr.microsoft.com/aks/karpenter/controller:1.0.8": 0,
	} {
		text := "containers:\n- image: " + image + "\n  env:\n  - {name: KARPENTER_SERVICE, value: karpenter}\n" +
			"  - {name: ASSUME_ROLE_ARN, value: x}\n"
		got := Find(map[string]string{"a.yaml": text}, release.MustParse("1.0.8"))
		if len(got) != want || want == 1 && (got[0].Subject != "ASSUME_ROLE_ARN" || got[0].Line != 5) {
			t.Errorf("%s gives %q", image, got)
		}
	}
}

func TestUnsaidIgnoresWording(t *testing.T) {
	at := finding.Position{File: "a.yaml", Line: 3}
	found := finding.List{finding.DeadKey.New("The label is old.", "").At(at).About("a")}
	if got := Unsaid(found, finding.List{finding.DeadKey.New("The label is old.", "").At(at).About("b")}); len(got) != 1 {
		t.Errorf("another subject hides it: %q", got)
	}
	if got := Unsaid(found, finding.List{finding.OldField.New("Other words.", "").At(at).About("a")}); len(got) != 0 {
		t.Errorf("the same subject is repeated: %q", got)
	}
}
