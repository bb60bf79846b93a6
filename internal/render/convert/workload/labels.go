package workload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The node labels that rules read. On 0.32 both kinds of node exist, and none has both owner labels.
const (
	oldOwner    = "karpenter.sh/provisioner-name"
	newOwner    = "karpenter.sh/nodepool"
	accelerator = "karpenter.k8s.aws/instance-accelerator-name"
	zoneID      = "topology.k8s.aws/zone-id"
)

const (
	ownerGone    = "No node has " + oldOwner + " from Karpenter 0.33 on. It was replaced by " + newOwner + "."
	ownerPartial = "On Karpenter 0.32 a NodePool's nodes have " + newOwner + " in place of " + oldOwner + "."
	useNewOwner  = "Use " + newOwner + "."
)

func (s *checker) nodeSelector(f field) {
	for _, entry := range f.Entries() {
		s.label(f.child(entry.Key), entry.Key, entry)
	}
	old, current := f.child(oldOwner), f.Get(newOwner)
	switch {
	case old.Node == nil || s.target.Before("0.32"):
	case s.target.Before("0.33"):
		s.dualSelector(f, old)
	case current == nil:
		s.note(old, issue{problem: ownerGone, advice: useNewOwner, disabledNow: s.namesDropped(old.Node), edit: func() { old.Key = newOwner }})
	case current.Equal(old.Node) || !old.Exists():
		s.note(old, issue{problem: ownerGone, advice: "Remove it.", edit: func() { f.Remove(oldOwner) }})
	default:
		s.note(old, issue{
			problem: ownerGone,
			advice:  "The two labels name different NodePools. Keep " + newOwner + " alone, with the NodePool that is meant.",
		})
	}
}

// namesDropped reports whether a value of the old label names a Provisioner that this render removes.
func (s *checker) namesDropped(value *manifest.Node) bool {
	return slices.Contains(s.dropped, value.Text())
}

// dualSelector moves the label to the affinity, since a nodeSelector cannot say "either label".
func (s *checker) dualSelector(selector, old field) {
	const required = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	pod := selector.parent
	i := issue{
		problem: ownerPartial, advice: "Require a node affinity with two terms, one for each label.",
		disabledNow: s.namesDropped(old.Node),
	}
	switch {
	case selector.Get(newOwner) != nil:
		i.advice = "No node has both labels. " + i.advice
	case s.fragment:
		// A patch's terms would replace those of its base, and its nodeSelector would contradict them.
		if s.options.Workloads == config.WorkloadsRewrite && whyReadOnly(s.object) == "" {
			i.severity, i.advice = finding.Error, i.advice+" Do so by hand in the patch and its base, or set workloads: report."
		}
	case !pod.Get("containers").Exists() && !pod.Get("affinity").Exists():
		i.advice = "Switch to " + newOwner + " when the nodes do, or use a node affinity with a term for each label if this kind takes one."
	case old.Is(manifest.String) && (pod.At(required).Is(manifest.List) || !pod.At(required).Exists()):
		i.edit = func() {
			comments := old.Comments()
			selector.Take(oldOwner)
			if pod.At(required).Empty() {
				pod.SetAfter("nodeSelector", "affinity", orNewMap(pod.Take("affinity")))
				pod.Put(required, manifest.NewList(manifest.NewMap(manifest.NewList(ownerIs(oldOwner, old.Value)).Named("matchExpressions"))))
			} else {
				requireOwner(pod.At(required), old.Value)
			}
			pod.At(required).AddComments(comments...)
			pod.DropEmpty("nodeSelector")
			s.translateTerms(pod.At(required))
		}
	}
	s.note(old, i)
}

func orNewMap(n *manifest.Node) *manifest.Node {
	if n == nil {
		return manifest.NewMap()
	}
	return n
}

// requireOwner adds a pool to each term, under the label that the term already goes by.
func requireOwner(terms *manifest.Node, pool string) {
	for _, n := range terms.Items() {
		t, key := term{n}, oldOwner
		if t.requires(newOwner) {
			key = newOwner
		}
		switch {
		case t.expressions().Exists():
			t.expressions().Append(ownerIs(key, pool))
		case !n.Get("matchFields").Empty(): // a term with neither matches no node, and stays so
			n.Set("matchExpressions", manifest.NewList(ownerIs(key, pool)))
		}
	}
}

func ownerIs(key, pool string) *manifest.Node {
	return manifest.NewMap(manifest.NewString(key).Named("key"), manifest.NewString("In").Named("operator"),
		manifest.NewStrings(pool).Named("values"))
}

func (s *checker) topologyKey(f field) {
	s.label(f, f.Value)
	switch {
	case f.Value != oldOwner || s.target.Before("0.32"):
	case s.target.Before("0.33"):
		s.note(f, issue{problem: ownerPartial, advice: "A topology key cannot name both. Switch to " + newOwner + " when the nodes do."})
	default:
		constraint, list := f.parent, s.object.Root.Get(f.path[:max(len(f.path)-2, 0)]...)
		s.note(f, issue{problem: ownerGone, advice: useNewOwner, edit: func() {
			f.SetText(newOwner)
			// The API server refuses two spread constraints with the same key and action.
			if list.Key == "topologySpreadConstraints" && slices.ContainsFunc(list.Items(), func(other *manifest.Node) bool {
				return other != constraint && other.Get("topologyKey").Text() == newOwner &&
					other.Get("whenUnsatisfiable").Equal(constraint.Get("whenUnsatisfiable"))
			}) {
				list.RemoveFunc(func(n *manifest.Node) bool { return n == constraint })
			}
		}})
	}
}

// label checks a node label that a pod needs, with the values that it takes.
func (s *checker) label(f field, key string, values ...*manifest.Node) {
	from := s.options.From
	first, lacks := s.target.LacksLabel(key)
	if key == zoneID { // outside the domains whose keys the CRDs list
		first, lacks = release.MustParse("0.37.0"), s.target.Before("0.37")
	}
	switch {
	case key == newOwner && s.target.Before("0.32"):
		s.note(f, issue{
			code: finding.WorkloadTooNew, problem: "No node has " + newOwner + " before Karpenter 0.32.",
			advice: "Use " + oldOwner + " until then.",
		})
	case lacks:
		s.note(f, issue{
			code: finding.WorkloadTooNew, problem: fmt.Sprintf("Karpenter %s launches no node for %s, which came with %s.", s.target, key, first),
			advice: "Use another label until then.",
		})
	case key == accelerator && !from.IsZero() && from.Before("1.1") && s.target.AtLeast("1.1") &&
		len(values) == 1 && values[0].Text() == "inferentia":
		s.note(f, issue{
			problem: "From Karpenter 1.1 on, the " + accelerator + " inferentia no longer covers every Neuron chip.",
			advice:  "List those that are meant: inferentia, inferentia2, trainium.",
		})
	}
}

// stray reports an old key that stands, as a whole key or value, where no rule knows its meaning.
func (s *checker) stray(f field) {
	for _, key := range []string{f.Key, f.Value} {
		if !strings.HasPrefix(key, "karpenter.") {
			continue
		}
		change, ok := s.target.Removed(release.WorkloadKey, "", key)
		if !ok {
			continue
		}
		i := issue{problem: change.Message(), advice: change.Fix()}
		switch group := s.object.Group(); {
		case slices.Contains(f.path, "selector") && (group == "apps" || group == "batch"):
			i.advice += " A workload's selector cannot be changed in place."
		case key == doNotEvict && f.path[0] == "metadata" && (group == "apps" || group == "batch"):
			i.advice = "It never protected pods from here. If they need it, put " + doNotDisrupt + " in the pod template; then remove this."
		}
		s.note(f, i)
	}
}
