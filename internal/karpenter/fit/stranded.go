package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Workload is a pod template that a cluster gets.
type Workload struct {
	Pod
	// App tells it from its namesakes in other apps, and is the same before and after a change.
	App string
	// Elsewhere are the NodePools of the other clusters that it may be meant for.
	Elsewhere []Pool
	// Anywhere are all the NodePools of the repository, if no tool says where it goes. One that never fitted may be meant for them.
	Anywhere []Pool
	// NodeGroups has the labels that the repository gives to nodes which are not Karpenter's.
	NodeGroups map[Label]bool
}

// A Label is one of a node's.
type Label struct{ Key, Value string }

// A Side is a cluster before or after a change.
type Side struct {
	// Release is zero if it is not known.
	Release   release.Release
	Pools     []Pool
	Workloads []Workload
	// IsPartial says that the cluster may have further NodePools.
	IsPartial bool
}

// A Stranded workload fits no NodePool.
type Stranded struct {
	finding.Finding
	// IsOld says that it asked for the same before the change, and did not fit then either.
	IsOld bool
}

// Strands returns the workloads that fit no NodePool. With no change, before is nil.
func Strands(before *Side, after Side) []Stranded {
	earlier := map[identity][]Workload{}
	if before != nil {
		for _, w := range before.Workloads {
			earlier[w.identity()] = append(earlier[w.identity()], w)
		}
	}
	var all []Stranded
	for _, w := range after.Workloads {
		if w.isForOtherNodes() || after.mayFit(w) {
			continue
		}
		old, existed := counterpart(w, earlier[w.identity()])
		var fitted []Pool
		if before != nil && !old.isForOtherNodes() {
			fitted = before.fitting(old.Pod, Yes)
		}
		f, ok := after.neverSet(w.Pod)
		switch {
		case ok:
		case len(fitted) > 0 && (existed && old.SelectsAs(w.Pod) || !after.isForNodeGroup(w)):
			f = after.lost(w.Pod, fitted)
		case after.IsPartial, len(after.Pools) == 0, isValuesFile(w.Object), after.isForNodeGroup(w), !after.seemsMeant(w.Pod),
			after.mayFit(Workload{Pod: w.Pod, Elsewhere: w.Anywhere}):
			continue
		default:
			f = after.neverFitted(w.Pod)
		}
		all = append(all, Stranded{f, existed && len(fitted) == 0 && old.SelectsAs(w.Pod)})
	}
	return all
}

// LeavesPlainPods reports whether a change takes the last NodePool from the pods that select and tolerate nothing.
func LeavesPlainPods(before, after []Pool) bool {
	plain := plainPod()
	return len(Side{Pools: before}.fitting(plain, Yes)) > 0 && len(Side{Pools: after}.fitting(plain, Unknown)) == 0
}

func plainPod() Pod { return Pod{terms: [][]expression{nil}} }

type identity struct{ kind, name, path string }

func (w Workload) identity() identity {
	return identity{w.Object.Kind(), w.Object.Name(), strings.Join(w.Path, ".")}
}

// counterpart finds a workload among its earlier namesakes. One that is new stands for itself.
func counterpart(w Workload, namesakes []Workload) (old Workload, existed bool) {
	for _, same := range []struct{ app, namespace bool }{{true, true}, {true, false}, {false, true}} {
		found := slices.DeleteFunc(slices.Clone(namesakes), func(old Workload) bool {
			return same.app && old.App != w.App || same.namespace && old.Object.Namespace() != w.Object.Namespace()
		})
		if i := slices.IndexFunc(found, func(old Workload) bool { return old.SelectsAs(w.Pod) }); i >= 0 {
			return found[i], true
		} else if len(found) == 1 {
			return found[0], true
		}
	}
	return w, false
}

func (s Side) fits(p Pod, pool Pool) Result {
	if s.Release.IsZero() {
		return p.Fits(pool, release.Newest())
	}
	return p.Fits(pool, s.Release)
}

func (s Side) fitting(p Pod, least Answer) []Pool {
	return slices.DeleteFunc(slices.Clone(s.Pools), func(pool Pool) bool { return s.fits(p, pool).Answer < least })
}

func (s Side) mayFit(w Workload) bool {
	mayFit := func(pool Pool) bool { return s.fits(w.Pod, pool).Answer != No }
	return w.isHidden || slices.ContainsFunc(s.Pools, mayFit) || slices.ContainsFunc(w.Elsewhere, mayFit)
}

// isForNodeGroup finds a workload that selects a label which a node group has, and no NodePool.
func (s Side) isForNodeGroup(w Workload) bool {
	return slices.ContainsFunc(w.expressions(), func(e expression) bool {
		isOffered := func(pool Pool) bool {
			offered, isDefined := pool.offers[e.key]
			return isDefined && offered.Overlaps(e.requirement())
		}
		isGroups := func(value string) bool { return w.NodeGroups[Label{e.key, value}] }
		return e.operator == requirement.In && slices.ContainsFunc(e.values, isGroups) && !slices.ContainsFunc(s.Pools, isOffered)
	})
}

// seemsMeant is false for a pod that only a taint keeps off the NodePools, and that selects no node in particular.
func (s Side) seemsMeant(p Pod) bool {
	isParticular := func(e expression) bool {
		key := requirement.Normalize(e.key)
		return e.wantsLabel() && key != requirement.OS && key != requirement.Arch
	}
	p.mayTolerateAll = true
	return slices.ContainsFunc(p.expressions(), isParticular) || len(p.expressions())+len(p.requests) > 0 && len(s.fitting(p, Unknown)) == 0
}

// neverSet reports a value that is wrong whatever the NodePools are. Other nodes may have another architecture, such as s390x.
func (s Side) neverSet(p Pod) (finding.Finding, bool) {
	i := slices.IndexFunc(p.expressions(), func(e expression) bool {
		return e.isNeverSet() && (strings.HasPrefix(e.key, "karpenter.") || len(s.Pools) > 0 && len(p.terms) == 1)
	})
	if i < 0 {
		return finding.Finding{}, false
	}
	e := p.expressions()[i]
	return p.finding(e.path,
		fmt.Sprintf("%s ask for %s, and Karpenter never sets such a value. It will launch no node for them.", p.name(), e.requirement()),
		"Write one of "+strings.Join(requirement.FixedValues(e.key), ", ")+"."), true
}

func (s Side) lost(p Pod, fitted []Pool) finding.Finding {
	name := fitted[0].Name
	result := Result{Reason: "is removed"}
	if i := slices.IndexFunc(s.Pools, func(pool Pool) bool { return pool.Name == name }); i >= 0 {
		result = s.fits(p, s.Pools[i])
	} else if len(p.expressions()) > 0 {
		result.path = p.expressions()[0].path
	}
	others := ""
	// A Provisioner and the NodePool that it becomes have one name.
	if more := slices.DeleteFunc(slices.Clone(fitted), func(pool Pool) bool { return pool.Name == name }); len(more) > 0 {
		others = fmt.Sprintf(" and %d more", len(more))
	}
	f := p.finding(result.path,
		fmt.Sprintf("%s fitted the NodePool %s%s before the change, and fit no NodePool after it: %s %s. Karpenter will launch no node "+
			"for them, so new pods can stay Pending, and old nodes that they need are not replaced.", p.name(), name, others, name, result.Reason),
		"Change the workload's selectors or tolerations together with the NodePool, or keep a NodePool that fits until it has moved.")
	if s.IsPartial {
		f.Severity, f.Message = finding.Info, f.Message+" They may fit a NodePool that was not read."
	}
	return f
}

func (s Side) neverFitted(p Pod) finding.Finding {
	// A NodePool that only its taints rule out is the likeliest to be meant.
	tolerant := p
	tolerant.mayTolerateAll = true
	pool := append(s.fitting(tolerant, Unknown), s.Pools[0])[0]
	result := s.fits(p, pool)
	return p.finding(result.path,
		fmt.Sprintf("%s fit no NodePool: %s %s. Karpenter will launch no node for them, so they run only if other nodes fit.",
			p.name(), pool.Name, result.Reason),
		"If they are meant for a NodePool, correct their selectors or tolerations, or the NodePool.").As(finding.Info)
}

func (p Pod) finding(field []string, message, fix string) finding.Finding {
	if len(field) > 0 && p.spec.Get(field[0]) == nil {
		field = nil
	}
	f := p.Object.FindingAt(finding.WorkloadStranded, slices.Concat(p.Path, field), message, fix)
	f.Resource = p.Owner
	return f
}

// WorkloadsOf returns the pod templates of some objects, parsed or not.
func WorkloadsOf(objects []*manifest.Object, placeholders manifest.Placeholders) []Workload {
	var all []Workload
	for _, o := range objects {
		for _, pod := range Pods(Parsed(o), placeholders) {
			all = append(all, Workload{Pod: pod})
		}
	}
	return all
}

// Parsed returns a parsed copy of a document that may hold pods, and any other object as it is.
func Parsed(o *manifest.Object) *manifest.Object {
	if o.Root != nil || o.Problem != nil {
		return o
	}
	text, _ := o.YAML() // an object that was read has its own text
	if !MayHoldPods(text) || new(manifest.Budget).AdmitAll(o.File, text) != nil {
		return o
	}
	return o.ParsedCopy()
}
