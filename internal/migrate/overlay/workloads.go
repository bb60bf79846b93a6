package overlay

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert/workload"
)

// verifyWorkloads compares each workload that the migration changes with the render of its old
// build. A base and its patch are rewritten apart, and may then contradict or replace each other.
func (t *Translation) verifyWorkloads(l *Layer, built []*manifest.Object) {
	before := map[id]*manifest.Object{}
	for _, o := range workloadsOf(l.before.Objects) {
		before[idOf(o)] = o
	}
	for _, got := range workloadsOf(built) {
		old := before[idOf(got)]
		if old == nil || old.Root.Equal(got.Root) {
			continue
		}
		// An old key that is left, such as one from commonAnnotations, is reported as a removed name.
		want := t.convertWorkload(old)
		if effectiveFields(want).Equal(effectiveFields(got)) || effectiveFields(want).Equal(effectiveFields(t.convertWorkload(got))) {
			continue
		}
		d := difference{got: got, want: want}
		_, has, lacks := d.field()
		t.Findings.Add(d.finding(l, finding.OverlayDiffers,
			fmt.Sprintf("After this workload and its patches are rewritten, this field would be %s, but a render of the old build gives %s.",
				describe(has), describe(lacks)),
			"Rewrite the Karpenter keys of the workload and its patches by hand, or pass --workloads report to leave them as they are."))
	}
}

func (t *Translation) convertWorkload(o *manifest.Object) *manifest.Object {
	converted, _ := workload.Migrate(o, t.Engine.Target, t.Engine.Options)
	return converted
}

// workloadsOf parses the objects of a build that are not Karpenter's. One that does not mention
// Karpenter counts too, since a patch may have taken the key away.
func workloadsOf(objects []*manifest.Object) []*manifest.Object {
	var workloads []*manifest.Object
	for _, o := range objects {
		if o.Root == nil {
			text, _ := o.YAML() // an object that was read has its own text
			o = manifest.FromText(text).Parsed()
		}
		if o.Root.Is(manifest.Map) && !karpenter.IsAnyProvider(o) && !karpenter.IsCRD(o) {
			workloads = append(workloads, o)
		}
	}
	return workloads
}

// normalise takes from a workload's fields what makes no difference to scheduling: empty maps,
// opt-outs that are off, and the order and repeats of the lists that are sets.
func normalise(n *manifest.Node) *manifest.Node {
	for _, child := range n.Children {
		normalise(child)
	}
	if n.Is(manifest.Map) {
		n.RemoveFunc(func(entry *manifest.Node) bool {
			return !entry.Exists() || entry.Is(manifest.Map) && entry.Empty() ||
				strings.HasPrefix(entry.Key, "karpenter.sh/do-not-") && entry.Value == "false"
		})
	}
	sets := []string{"tolerations", "nodeSelectorTerms", "matchExpressions", "matchLabelExpressions", "allowedTopologies",
		"preferredDuringSchedulingIgnoredDuringExecution", "topologySpreadConstraints"}
	if n.Is(manifest.List) && slices.Contains(sets, n.Key) {
		slices.SortFunc(n.Children, func(a, b *manifest.Node) int { return strings.Compare(sortKey(a), sortKey(b)) })
		n.Children = slices.CompactFunc(n.Children, (*manifest.Node).Equal)
	}
	return n
}

func sortKey(n *manifest.Node) string {
	text, _ := json.Marshal(n.Data()) // it was read from a build, so JSON can say it
	return string(text)
}
