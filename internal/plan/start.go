package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// A state is what a cluster is taken to hold.
type state struct {
	fleet fleet
	// written is the part that came from the manifests, which is pruned if it leaves them.
	written fleet
	// unknown are the objects that could not be worked out, and partial says that others may be missing.
	unknown map[id]bool
	partial bool
	// maybeMoved says that the base lacks a path, so a pool that looks new may not be.
	maybeMoved bool
	// unseen is the reason, if there is one, why a change to any pool may not show.
	unseen string
	// drifts are the reasons, by pool, for which getting here has already replaced nodes.
	drifts map[string][]string
}

// start is the base, or else the manifests, rendered for the release that runs now. Live objects take their place.
func (p *planner) start() *state {
	s := &state{unknown: map[id]bool{}, drifts: map[string][]string{}}
	objects := p.Objects
	if p.Base != nil {
		objects = p.Base.Objects
		unread := slices.Clone(p.Base.Findings)
		for _, o := range objects {
			switch {
			case o.Problem != nil && (o.LooksLikeKarpenter() || o.Binary()):
				unread.Add(*o.Problem)
			case o.LooksLikeKarpenter() && (o.APIVersion() == "" || o.Kind() == ""):
				unread.Add(finding.InvalidYAML.New("The document has no apiVersion or kind of its own.", "").At(o.Position))
			}
		}
		s.partial = p.reportUnknown(unread)
	}
	if p.from.Before("0.32") {
		objects = slices.DeleteFunc(slices.Clone(objects), func(o *manifest.Object) bool { return inFleet(o) && !karpenter.IsAlpha(o) })
	}
	options, badOptions := p.startOptions(objects)
	for _, f := range p.convert(s, objects, p.from, options) {
		// Nothing says that the cluster has had this correction yet.
		if f.Code == finding.ReferenceCorrected && !p.startIsRendered() && p.live.fleet[id{karpenter.NodePool, f.Resource.Name}] == nil {
			s.drifts[f.Resource.Name] = append(s.drifts[f.Resource.Name], f.Message)
		}
	}
	// Without a base the options are those of the manifests, and their render reports them.
	if p.Base != nil && p.reportUnknown(badOptions) {
		for i := range s.fleet {
			s.unknown[i] = true
		}
	}
	s.written = maps.Clone(s.fleet)
	if p.live.fleet.has(karpenter.IsNodePool) {
		maps.DeleteFunc(s.fleet, func(i id, _ *manifest.Object) bool { return i.kind == karpenter.Provisioner })
	}
	for i, o := range p.live.fleet {
		// Leftover alpha objects mean nothing to 0.33 and later.
		if !karpenter.IsAlpha(o) || p.from.Before("0.33") {
			s.fleet[i] = o
			delete(s.unknown, i)
		}
	}
	return s
}

// checkBase says what the base lacks, since files that were moved would pass for new ones.
func (p *planner) checkBase(start *state) {
	if p.Base == nil {
		return
	}
	p.findings.Add(p.Base.Gaps...)
	if len(p.Base.Gaps) > 0 && !p.options.Allows(finding.NotInBase) {
		start.unseen = "The base lacks a values file or a path, so a change may not be seen."
	}
	old := fleetOf(p.Base.Objects)
	isNew := func(o *manifest.Object) bool { return old[idOf(o)] == nil }
	// An empty path hides nothing if the other paths account for every pool and class.
	if len(p.Base.Empty) == 0 || start.partial || len(old) > 0 && !p.written.has(isNew) {
		return
	}
	start.maybeMoved = !p.options.Allows(finding.BaseEmpty)
	p.findings.Add(finding.BaseEmpty.New(
		fmt.Sprintf("The base holds no Karpenter object at %s, so what is there now has nothing to be compared with.", strings.Join(p.Base.Empty, ", ")),
		"If the files were moved, name the old path too, as in plan OLD NEW --base REF. If they are new, allow base-empty."))
}

// startIsRendered reports whether the cluster is known to have received a render of the start.
func (p *planner) startIsRendered() bool {
	return p.Base != nil || p.pinned == p.from
}

// startOptions leaves out the options that describe the move, unless they are known to be in force already.
func (p *planner) startOptions(objects []*manifest.Object) (config.Options, finding.List) {
	flags := slices.DeleteFunc(slices.Clone(p.Overrides), func(s config.Setting) bool {
		return slices.Contains([]string{"from", "legacy", "sharedKubelet", "freezeDrift"}, s.Name)
	})
	own, findings := config.FromInput(objects)
	options, more := config.Resolve(p.Defaults, own, flags)
	if !p.startIsRendered() {
		options.From, options.Legacy, options.SharedKubelet, options.FreezeDrift = release.Release{}, "", "", false
	}
	return options, append(findings, more...)
}

// convert sets the state's fleet to the objects at a release. One that is refused there becomes
// unknown, so that a change which mends it can still be planned.
func (p *planner) convert(s *state, objects []*manifest.Object, at release.Release, options config.Options) finding.List {
	Outcome := convert.Apply(objects, at, options)
	converted, findings := Outcome.Objects, Outcome.Findings
	s.fleet = fleetOf(converted)
	given, refused := fleetOf(objects), map[id]bool{}
	var errs finding.List
	for _, f := range findings {
		if i := (id{f.Resource.Kind, f.Resource.Name}); options.Refuses(f) && !f.Code.IsSafeguard() {
			// An object that is refused for its header, or that swallowed the next one, may hide a pool.
			s.partial = s.partial || p.Base != nil && (given[i] == nil && s.fleet[i] == nil || f.Code == finding.RepeatedKey)
			if refused[i] = true; p.live.fleet[i] == nil || at != p.from {
				errs.Add(f)
			}
		}
	}
	for i, o := range s.fleet {
		if (refused[i] || refused[idOf(o.Source())]) && !karpenter.IsAlpha(o) {
			s.unknown[i] = true
		}
	}
	// Without a base the same errors are the render's own, if they still matter at the target.
	if p.Base != nil || p.from != p.to {
		p.reportUnknown(errs)
	}
	return findings
}

func (p *planner) reportUnknown(findings finding.List) bool {
	for _, f := range findings {
		if f.Severity == finding.Error {
			unknown := finding.StartUnknown.New(fmt.Sprintf("What the cluster holds on %s cannot be worked out. %s", p.from, f.Message),
				"Give an export of the pools and classes with --live, or compare them by hand.").At(f.Position)
			unknown.Resource, unknown.Field = f.Resource, f.Field
			p.findings.Add(unknown)
		}
	}
	return findings.Failed()
}

// bridged is the start in the API version that the target stores, as Karpenter's webhook would
// convert it. That is the form in which the new controller first hashes it.
func (p *planner) bridged(start *state) *state {
	at := p.to
	if at.AtLeast("1.0") {
		at = release.MustParse("1.0.0").LastPatch()
	}
	if at.Before("0.32") || !start.fleet.has(func(o *manifest.Object) bool { return !karpenter.IsAlpha(o) && o.APIVersion() != at.Storage(o.Kind()) }) {
		return start
	}
	s := new(state)
	*s = *start
	s.unknown = maps.Clone(start.unknown)
	options, _ := config.Resolve() // the defaults alone give no finding
	options.Placeholders = p.options.Placeholders
	for _, f := range p.convert(s, slices.DeleteFunc(start.fleet.sorted(), karpenter.IsAlpha), at, options) {
		if f.Impact == finding.ReplacesNodes {
			s.drifts[f.Resource.Name] = append(s.drifts[f.Resource.Name], f.Message)
		}
	}
	for i, o := range start.fleet {
		if s.fleet[i] == nil {
			s.fleet[i] = o
		}
	}
	return s
}
