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

// needs says which of the conditional steps apply. For the general route all of them do.
type needs struct {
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
	// hopLimit is what the classes that name no hop limit hold, if there are any and that is known.
	hopLimit string
	// words is every key and value of the pools and classes.
	words map[string]bool
}

func (p *planner) needsOf(start *state) needs {
	if p.from == p.to {
		return needs{}
	}
	if len(p.written) == 0 {
		return needs{general: true, alpha: p.from.Before("0.33"), kubelet: true, move: true, split: true, expiry: true}
	}
	n := needs{alpha: p.written.has(karpenter.IsAlpha), words: map[string]bool{}}
	for _, o := range slices.Concat(p.written.sorted(), start.fleet.sorted()) {
		for _, node := range o.Root.Get("spec").Walk() {
			n.words[node.Key], n.words[node.Value] = true, true
		}
	}

	// 1.0 is where every generation meets, so one conversion answers for all of them.
	one, options := release.MustParse("1.0.0").LastPatch(), p.options
	options.From, options.Legacy, options.SharedKubelet = one, config.LegacyDrop, config.KubeletAnnotate
	Outcome := convert.Apply(p.Objects, one, options)
	objects, findings := Outcome.Objects, Outcome.Findings
	converted := fleetOf(objects)
	if n.move = converted.has(isAnnotated); n.move {
		options.SharedKubelet = config.KubeletSplit
		whenSplit := convert.Apply(p.Objects, one, options).Findings
		n.split = slices.ContainsFunc(whenSplit, func(f finding.Finding) bool { return f.Code == finding.ClassSplit })
	}
	n.kubelet = n.move || start.fleet.has(isAnnotated) || p.written.has(hasOwnKubelet) || start.fleet.has(hasOwnKubelet) ||
		p.from.Line() == "1.0" && n.words["kubelet"] && !p.live.fleet.has(karpenter.IsNodePool)
	n.expiry = converted.has(expires) || p.live.fleet.has(expires)
	if p.to.Before("1.0") && p.from.AtLeast("1.0") {
		findings = convert.Apply(p.Objects, p.to, options).Findings
	}
	n.hopLimit = p.silentHopLimit(findings)
	n.amiOwners = converted.has(func(o *manifest.Object) bool {
		selector := o.Source().Root.At("spec.amiSelector")
		return !selector.Empty() && !slices.ContainsFunc(selector.Entries(), func(key *manifest.Node) bool { return strings.HasPrefix(key.Key, "aws") })
	})
	return n
}

func isAnnotated(o *manifest.Object) bool {
	return o.Annotation(karpenter.KubeletAnnotation) != nil
}

func hasOwnKubelet(o *manifest.Object) bool {
	return o.Root.At("spec.template.spec.kubelet").Exists() || o.Root.At("spec.kubeletConfiguration").Exists()
}

func expires(o *manifest.Object) bool {
	return o.Kind() == karpenter.NodePool && o.Root.At("spec.template.spec.expireAfter").Text() != "Never" && o.Root.At("spec.disruption.expireAfter").Text() != "Never"
}

// silentHopLimit is 2 for a class from before 1.0 or from an earlier render, and otherwise what the export shows.
func (p *planner) silentHopLimit(findings finding.List) string {
	var limits []string
	for _, f := range findings {
		switch live := p.live.fleet[id{karpenter.EC2NodeClass, f.Resource.Name}]; {
		case f.Code != finding.HopLimitUnknown:
		case live != nil && p.from.AtLeast("1.0"):
			limits = append(limits, live.Root.At(hopLimitField).Text())
		case p.from.Before("1.0") || p.startIsRendered() && p.to.AtLeast("1.0"):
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
func (n needs) uses(word string) bool {
	return n.general || n.words[word]
}

// rulesOut reports whether a hazard is about something that these manifests do not have.
func (n needs) rulesOut(feature release.Feature) bool {
	switch feature {
	case release.Ubuntu:
		return !n.uses("Ubuntu")
	case release.RAID0:
		return !n.uses("RAID0")
	case release.PlacementGroups:
		return !n.uses("placementGroupSelector")
	case release.PoolKubelet:
		return !n.kubelet
	case release.Expiry:
		return !n.expiry
	}
	return false
}
