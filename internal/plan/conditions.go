package plan

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// conditions say which of the conditional steps apply. For the general route all of them do.
type conditions struct {
	general bool
	// alpha says that the manifests hold Provisioners or their templates.
	alpha bool
	// kubelet says that some pool has had kubelet settings of its own, and move that the manifests still
	// have them there. split says that pools of one class disagree on them.
	kubelet, move, split bool
	// expiry says that some pool's nodes expire.
	expiry bool
	// amiOwners says that an AMI selector converts differently once from has moved on.
	amiOwners bool
	// newer says that the cluster holds something that is too new for the target.
	newer bool
	// hopLimit is what the classes that name no hop limit hold, if there are any and that is known.
	hopLimit string
	// words is every key and value of the pools and classes.
	words map[string]bool
}

func (p *planner) conditionsOf(start *state) conditions {
	if p.from == p.to {
		return conditions{}
	}
	if len(p.written) == 0 {
		return conditions{
			general: true, alpha: p.from.Before(release.AlphaRemoved), kubelet: true, move: true, split: true, expiry: true, newer: true,
		}
	}
	n := conditions{alpha: p.written.has(karpenter.IsAlpha), words: map[string]bool{}}
	for _, o := range slices.Concat(p.written.sorted(), start.objects.sorted()) {
		for _, node := range o.Root.Get("spec").Walk() {
			n.words[node.Key], n.words[node.Value] = true, true
		}
	}

	n.newer = p.holdsNewer(start)

	// 1.0 is where every generation meets, so one conversion answers for all of them.
	one, options := release.LastPatchOf(release.V1API), p.options
	options.From, options.Legacy, options.SharedKubelet = one, config.LegacyDrop, config.KubeletAnnotate
	Outcome := convert.Apply(p.objects, one, options)
	objects, findings := Outcome.Objects, Outcome.Findings
	converted := objectSetOf(objects)
	n.move = converted.has(isAnnotated)
	if n.move {
		options.SharedKubelet = config.KubeletSplit
		whenSplit := convert.Apply(p.objects, one, options).Findings
		n.split = slices.ContainsFunc(whenSplit, func(f finding.Finding) bool { return f.Code == finding.ClassSplit })
	}
	n.kubelet = n.move || start.objects.has(isAnnotated) || p.written.has(hasOwnKubelet) || start.objects.has(hasOwnKubelet) ||
		p.from.Line() == release.V1API && n.words["kubelet"] && !p.live.objects.has(karpenter.IsNodePool)
	n.expiry = converted.has(expires) || p.live.objects.has(expires)
	if p.to.Before(release.V1API) && p.from.AtLeast(release.V1API) {
		findings = convert.Apply(p.objects, p.to, options).Findings
	}
	n.hopLimit = p.defaultHopLimit(findings)
	n.amiOwners = converted.has(func(o *manifest.Object) bool {
		selector := o.Source().Root.At("spec.amiSelector")
		isAWSKey := func(key *manifest.Node) bool { return strings.HasPrefix(key.Key, "aws") }
		return !selector.Empty() && !slices.ContainsFunc(selector.Entries(), isAWSKey)
	})
	return n
}

func (p *planner) holdsNewer(start *state) bool {
	if !(upgradeStep{p.from, p.to}).recrosses(release.OpenKubelet) {
		return false
	}
	options := p.options
	options.From = p.from
	// An older target is reached through a release that stores v1.
	at := slices.MaxFunc([]release.Release{p.to, release.LastPatchOf(release.V1API)}, release.Release.Compare)
	findings := convert.Apply(start.objects.sorted(), at, options).Findings
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == finding.TooNew })
}

func isAnnotated(o *manifest.Object) bool {
	return o.Annotation(karpenter.KubeletAnnotation) != nil
}

func hasOwnKubelet(o *manifest.Object) bool {
	return o.Root.At("spec.template.spec.kubelet").Exists() || o.Root.At("spec.kubeletConfiguration").Exists()
}

func expires(o *manifest.Object) bool {
	return o.Kind() == karpenter.NodePool && o.Root.At("spec.template.spec.expireAfter").Text() != "Never" &&
		o.Root.At("spec.disruption.expireAfter").Text() != "Never"
}

// defaultHopLimit is 2 for a class from before 1.0 or from an earlier render, and otherwise what the export shows.
func (p *planner) defaultHopLimit(findings finding.List) string {
	var limits []string
	for _, f := range findings {
		switch live := p.live.objects[id{karpenter.EC2NodeClass, f.Resource.Name}]; {
		case f.Code != finding.HopLimitUnknown:
		case live != nil && p.from.AtLeast(release.V1API):
			limits = append(limits, live.Root.At(hopLimitField).Text())
		case p.from.Before(release.V1API) || p.startIsRendered() && p.to.AtLeast(release.V1API):
			limits = append(limits, "2")
		default:
			return ""
		}
	}
	if limits = slices.Compact(limits); len(limits) != 1 {
		return ""
	}
	return limits[0]
}

// uses reports whether a key or value may occur in the pools and classes.
func (n conditions) uses(word string) bool {
	return n.general || n.words[word]
}

// rulesOut reports whether a hazard is about something that these manifests do not have.
func (n conditions) rulesOut(feature release.Feature) bool {
	switch feature {
	case release.Ubuntu:
		return !n.uses("Ubuntu")
	case release.RAID0:
		return !n.uses("RAID0")
	case release.PlacementGroups:
		return !n.uses("placementGroupSelector")
	case release.MinValues:
		return !n.uses("minValues")
	case release.CustomFamily:
		return !n.uses("Custom")
	case release.Reservations:
		return !n.uses("capacityReservationSelectorTerms")
	case release.NoConsolidation:
		return !n.uses("Never")
	case release.PoolKubelet:
		return !n.kubelet
	case release.Expiry:
		return !n.expiry
	}
	return false
}
