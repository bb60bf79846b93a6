package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/instance"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
)

// An Answer says whether a pod fits. A greater one is a better fit.
type Answer int

// The answers.
const (
	No Answer = iota
	// Unknown means that a placeholder, or something else that the repository does not hold, decides.
	Unknown
	Yes
)

// A Result is an answer for one NodePool, and for No its reason.
type Result struct {
	Answer Answer
	// Reason is a clause about the NodePool, such as "has the taint a:NoSchedule, which they do not tolerate".
	Reason string
	// path leads from the pod's spec to the field that is at fault, if one is.
	path []string
}

// Fits reports whether a release of Karpenter can launch a node of a NodePool for the pod, or has one in a static NodePool.
func (p Pod) Fits(pool Pool, r release.Release) Result {
	if p.isHidden || pool.isHidden || slices.ContainsFunc(p.expressions(), isAlpha) {
		return Result{Answer: Unknown}
	}
	if cause, path := p.whyIgnored(r); cause != "" && pool.provider == aws {
		return Result{Reason: "is never considered, because " + cause, path: path}
	}
	if pool.isEmpty {
		return Result{Reason: "has no replicas"}
	}
	var best Result
	for i, term := range p.terms {
		if result := p.fitsTerm(slices.Concat(p.selector, term), pool); i == 0 || result.Answer > best.Answer {
			best = result
		}
	}
	if pool.mayBeAbsent {
		best.Answer = min(best.Answer, Unknown)
	}
	for _, t := range pool.taints {
		switch {
		case best.Answer == No, t.effect == "PreferNoSchedule", p.tolerates(t), p.mayTolerateAll:
		case t.isHidden:
			best.Answer = Unknown
		default:
			return Result{Reason: fmt.Sprintf("has the taint %s, which they do not tolerate", t), path: []string{"tolerations"}}
		}
	}
	return best
}

// isAlpha finds the labels that went with the Provisioner. Their use has findings of its own, and a render may rewrite it.
func isAlpha(e expression) bool {
	_, isRemoved := release.Newest().Removed(release.WorkloadKey, "", e.key)
	return isRemoved
}

func (p Pod) fitsTerm(expressions []expression, pool Pool) Result {
	answer := Yes
	wanted, paths := requirement.Set{}, map[string][]string{}
	for _, e := range expressions {
		r := e.requirement()
		switch paths[r.Key] = e.path; {
		case !e.isHidden:
			wanted.Add(r)
		case e.wantsLabel():
			wanted.Add(requirement.New(e.key, requirement.Exists))
			answer = Unknown
		default:
			answer = Unknown
		}
	}
	for _, key := range wanted.Keys() {
		want := wanted[key]
		offered, isDefined := pool.offers[key]
		switch {
		case pool.hidden[key]:
			answer = Unknown
		case isDefined && !offered.Overlaps(want):
			return Result{Reason: fmt.Sprintf("has %s, and they ask for %s", offered, strings.TrimPrefix(want.String(), key+" ")), path: paths[key]}
		case isDefined, pool.knows(key), want.AllowsAbsent():
		case pool.provider == otherProvider && strings.Contains(key, "/"):
			answer = Unknown // it may be well known there
		default:
			return Result{Reason: fmt.Sprintf("does not set the label %s, and they ask for %s", key, want), path: paths[key]}
		}
	}
	if pool.provider == otherProvider {
		return Result{Answer: answer}
	}
	both := pool.offers.Intersect(wanted)
	if key := pool.lacksOffering(both); key != "" && paths[key] != nil {
		return Result{Reason: fmt.Sprintf("launches no node with %s", both[key]), path: paths[key]}
	}
	if !p.hasInstanceType(pool, wanted) {
		return Result{Reason: "allows no instance type that has the labels and resources which they ask for"}
	}
	return Result{Answer: answer}
}

// lacksOffering returns a key on which no node of the NodePool meets the requirements, whatever its type. It is "" if there is none.
func (p Pool) lacksOffering(both requirement.Set) string {
	if key, found := instance.FamilyConflict(both, p.family); found {
		return key
	}
	lacks := func(field string) bool { return p.class != nil && p.class.Get(field).Empty() }
	for _, key := range both.Keys() {
		r, values := both[key], requirement.FixedValues(key)
		if key == requirement.CapacityType && lacks("capacityReservationSelectorTerms") {
			values = []string{"on-demand", "spot"}
		}
		switch {
		case values != nil && !slices.ContainsFunc(values, r.Has),
			key == requirement.Zone && r.Operator() == requirement.DoesNotExist,
			strings.HasPrefix(key, requirement.ReservationPrefix) && !r.AllowsAbsent() && lacks("capacityReservationSelectorTerms"),
			strings.HasPrefix(key, requirement.PlacementGroupPrefix) && !r.AllowsAbsent() && lacks("placementGroupSelector"):
			return key
		}
	}
	return ""
}

// hasInstanceType is true also where the types that are asked for may be newer than our table.
func (p Pod) hasInstanceType(pool Pool, wanted requirement.Set) bool {
	offers := pool.offers
	if pool.provider == autoMode {
		offers, wanted = withAWSKeys(offers), withAWSKeys(wanted)
	}
	exists := func(set requirement.Set, needsRoom bool) bool {
		for t := range instance.Fitting(set, pool.family) {
			if !needsRoom || p.hasRoomOn(t) {
				return true
			}
		}
		return false
	}
	both := offers.Intersect(wanted)
	if exists(both, true) || !exists(offers, false) || !exists(nil, true) {
		return true
	}
	for _, r := range both {
		if len(instance.UnknownValues(r)) > 0 || r.Operator() == requirement.Exists && !exists(requirement.NewSet(r), false) {
			return true
		}
	}
	return false
}

func withAWSKeys(set requirement.Set) requirement.Set {
	renamed := requirement.Set{}
	for key, r := range set {
		if name, ok := strings.CutPrefix(key, autoModeInstance); ok {
			r.Key = requirement.InstancePrefix + name
		}
		renamed.Add(r)
	}
	return renamed
}
