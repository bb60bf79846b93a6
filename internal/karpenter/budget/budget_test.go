package budget

import (
	"fmt"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"
	"pgregory.net/rapid"
	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

func parse(t rapid.TB, budgets string) List {
	file := manifest.Parse("pool.yaml", []byte("{apiVersion: karpenter.sh/v1, kind: NodePool, budgets: "+budgets+"}"))
	if problem := file.Objects[0].Problem; problem != nil {
		t.Fatal(problem)
	}
	return Read(file.Objects[0].Root.Get("budgets"), manifest.Placeholders{})
}

func TestPace(t *testing.T) {
	for budgets, want := range map[string]Pace{
		`null`:                   {Words: "10% at a time"},
		`[{reasons: [Drifted]}]`: {Words: "10% at a time"},
		`[{nodes: 20%}, {nodes: "5"}, {nodes: 30%}]`:        {Words: "20% or 5 nodes at a time, whichever is fewer"},
		`[{nodes: 20%}, {nodes: "1"}]`:                      {Words: "1 node at a time"},
		`[]`:                                                {Unlimited: true, Uncovered: true, Words: "all at once"},
		`[{nodes: "0", reasons: []}]`:                       {Unlimited: true, Uncovered: true, Words: "all at once"},
		`[{nodes: "0", reasons: [Empty]}]`:                  {Unlimited: true, Uncovered: true, Words: "all at once"},
		`[{nodes: 100%}]`:                                   {Unlimited: true, Words: "all at once"},
		`[{nodes: 0%}, {nodes: "${N}"}]`:                    {Blocked: true, Words: "none at any time"},
		`[{nodes: "2"}, {nodes: "${N}", reasons: [Empty]}]`: {Words: "2 nodes at a time"},
		`[{nodes: "0", schedule: "${WHEN}", duration: 1h}]`: {Unknown: true, Words: "at a pace that is not known until the budgets' placeholders are filled in"},
		`[{nodes: "1"}, {nodes: "0", schedule: "0 9 * * mon-fri", duration: 8h}]`: {Words: "1 node at a time, and none 09:00-17:00 UTC on weekdays"},
		`[{nodes: "1"}, {nodes: "5", schedule: "0 9 * * *", duration: 8h}]`:       {Words: "1 node at a time"},
		`[{nodes: "2", schedule: "0 22 * * *", duration: 4h}]`:                    {Unlimited: true, Uncovered: true, Example: "Monday 02:00 UTC", Words: "2 nodes at a time 22:00-02:00 UTC every day, and all at once at other times"},
		`[{nodes: "0", schedule: "@daily", duration: 24h}]`:                       {Blocked: true, Words: "none at any time"},
		`[{nodes: "0", schedule: "@yearly", duration: 8784h}]`:                    {Blocked: true, Words: "none at any time"},
		`[{nodes: "0", schedule: "@yearly", duration: 8760h}]`:                    {Unlimited: true, Uncovered: true, Example: "31 December 00:00 UTC", Words: `none for 8760h from each "@yearly" (UTC), and all at once at other times`},
		`[{nodes: "0", schedule: "0 0 30 2 *", duration: 1h}]`:                    {Blocked: true, Words: "none at any time"},
		`[{nodes: "1", reasons: [Empty], schedule: "0 0 * * 7", duration: 1h}]`:   {Blocked: true, Words: `none at any time, because the schedule "0 0 * * 7" does not parse`},
	} {
		if got := parse(t, budgets).Pace(Drifted); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", budgets, got, want)
		}
	}
}

// Every window here starts and ends on the half hour and repeats weekly, so a week of half hours is all of time.
func TestAgreesWithKarpenter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		budgets := "["
		for range rapid.IntRange(0, 4).Draw(t, "budgets") {
			budgets += fmt.Sprintf("{nodes: %q%s", pick("0", "0%", "3", "10%", "100%"), pick("", "", ", reasons: [Drifted]", ", reasons: [Empty]", ", reasons: []"))
			if pick("always", "", "", "") == "" {
				budgets += fmt.Sprintf(`, schedule: "%s %s %s * %s", duration: %s`, pick("0", "30", "*/30"), pick("0", "9", "*", "8-17", "*/6"),
					pick("*", "*", "1-31"), pick("*", "1-5", "sat,sun", "0", "3", "?", "*/2", "7"), pick("0m", "30m", "8h", "23h30m", "24h", "72h", "168h"))
			}
			budgets += "},"
		}
		budgets += "]"
		var pool v1.NodePool
		if err := yaml.Unmarshal([]byte(budgets), &pool.Spec.Disruption.Budgets); err != nil {
			t.Fatal(err)
		}
		const nodes = 11
		list, blocked, unlimited := parse(t, budgets), true, false
		for half := range 7 * 48 {
			at := time.Date(2026, time.March, 4, 0, 30*half, 0, 0, time.UTC)
			want := min(nodes, pool.MustGetAllowedDisruptions(clocktesting.NewFakeClock(at), nodes, v1.DisruptionReasonDrifted))
			blocked, unlimited = blocked && want == 0, unlimited || want == nodes
		}
		if pace := list.Pace(Drifted); pace.Blocked != blocked || pace.Unlimited != unlimited {
			t.Fatalf("%s: got %+v, want blocked %t and unlimited %t", budgets, pace, blocked, unlimited)
		}
	})
}
