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
	objects objectSet
	// written is the part that came from the manifests, which is pruned if it leaves them.
	written objectSet
	// unknown are the objects that could not be worked out, and partial says that others may be missing.
	unknown map[id]bool
	partial bool
	// maybeMoved says that the base lacks a path, so a pool that looks new may not be.
	maybeMoved bool
	// unseen is the reason, if there is one, why a change to any pool may not show.
	unseen string
	// drifts are the reasons, by pool, for which getting here has already replaced nodes.
	drifts map[string][]string
	// findings are those of its conversion for the release that runs now.
	findings finding.List
}

// start is the base, or else the manifests, rendered for the release that runs now. Live objects take their place.
func (p *planner) start() *state {
	s := &state{unknown: map[id]bool{}, drifts: map[string][]string{}}
	objects := p.objects
	if p.base != nil {
		objects = p.pair.base.Objects()
		s.partial = p.checkBaseReadable(objects)
	}
	if p.from.Before(release.BetaAPI) {
		var older []*manifest.Object
		for _, o := range objects {
			if !isPoolOrClass(o) || karpenter.IsAlpha(o) {
				older = append(older, o)
			}
		}
		objects = older
	}
	options, badOptions := p.startOptions(objects)
	s.findings = p.convert(s, objects, p.asWritten(p.startSide(), p.from), p.from, options)
	for _, f := range s.findings {
		// Nothing says that the cluster has had this correction yet.
		if f.Code == finding.ReferenceCorrected && !p.startIsRendered() && p.live.objects[id{karpenter.NodePool, f.Resource.Name}] == nil {
			s.drifts[f.Resource.Name] = append(s.drifts[f.Resource.Name], f.Message)
		}
	}
	// Without a base the options are those of the manifests, and their render reports them.
	if p.base != nil && badOptions.Failed() {
		p.reportUnknown(badOptions)
		for i := range s.objects {
			s.unknown[i] = true
		}
	}
	s.written = maps.Clone(s.objects)
	if p.live.objects.has(karpenter.IsNodePool) {
		maps.DeleteFunc(s.objects, func(i id, _ *manifest.Object) bool { return i.kind == karpenter.Provisioner })
	}
	for i, o := range p.live.objects {
		// Leftover alpha objects mean nothing to 0.33 and later.
		if !karpenter.IsAlpha(o) || p.from.Before(release.AlphaRemoved) {
			s.objects[i] = o
			delete(s.unknown, i)
		}
	}
	return s
}

// checkBase says what the base lacks, since files that were moved would pass for new ones.
func (p *planner) checkBase(start *state) {
	if p.base == nil {
		return
	}
	p.findings.Add(p.base.Gaps...)
	if len(p.base.Gaps) > 0 && !p.options.Allows(finding.NotInBase) {
		start.unseen = "The base lacks a values file or a path, so a change may not be seen."
	}
	old := objectSetOf(p.pair.base.Objects())
	isNew := func(o *manifest.Object) bool { return old[idOf(o)] == nil }
	// An empty path hides nothing if the other paths account for every pool and class.
	if len(p.base.Empty) == 0 || start.partial || len(old) > 0 && !p.written.has(isNew) {
		return
	}
	start.maybeMoved = !p.options.Allows(finding.BaseEmpty)
	p.findings.Add(finding.BaseEmpty.New(
		fmt.Sprintf("The base holds no Karpenter object at %s, so what is there now has nothing to be compared with.",
			strings.Join(p.base.Empty, ", ")),
		"If the files were moved, name the old path too, as in plan OLD NEW --base REF. If they are new, allow base-empty."))
}

// checkBaseReadable reports what could not be read in the base, and whether there is any.
func (p *planner) checkBaseReadable(objects []*manifest.Object) (partial bool) {
	unread := slices.Clone(p.pair.base.Unread)
	for _, f := range unread {
		isSaid := func(now finding.Finding) bool { return now.Code == f.Code && now.Message == f.Message }
		if f.Severity != finding.Error && hidesObjects(f) && !slices.ContainsFunc(p.pair.head.Unread, isSaid) {
			p.findings.Add(f)
		}
	}
	for _, o := range objects {
		switch {
		case o.Problem != nil && (o.LooksLikeKarpenter() || o.Binary()):
			unread.Add(*o.Problem)
		case o.LooksLikeKarpenter() && (o.APIVersion() == "" || o.Kind() == ""):
			unread.Add(finding.InvalidYAML.New("The document has no apiVersion or kind of its own.", "").At(o.Position))
		}
	}
	p.reportUnknown(unread)
	return unread.Failed() || slices.ContainsFunc(unread, hidesObjects)
}

// startIsRendered reports whether the cluster is known to have received a render of the start.
// A version that only a HelmRelease or Terraform sets says nothing about that.
func (p *planner) startIsRendered() bool {
	inManifests := p.own.Options.Version != "" || len(p.own.Controllers) > 0
	return p.base != nil || inManifests && p.own.Release == p.from
}

// startOptions leaves out the options that describe the move, unless they are known to be in force already.
func (p *planner) startOptions(objects []*manifest.Object) (config.Options, finding.List) {
	var flags config.Layer
	for _, flag := range p.layers.Overrides {
		if !slices.Contains([]string{"from", "legacy", "sharedKubelet", "freezeDrift"}, flag.Name) {
			flags = append(flags, flag)
		}
	}
	own, findings := config.FromInput(objects)
	options, more := config.Resolve(p.layers.Defaults, own, flags)
	if !p.startIsRendered() {
		options.From, options.Legacy, options.SharedKubelet, options.FreezeDrift = release.Release{}, "", "", false
	}
	return options, append(findings, more...)
}

// convert sets the state's objects to the objects at a release. One that is refused there becomes
// unknown, so that a change which fixes it can still be planned.
func (p *planner) convert(s *state, objects []*manifest.Object, asWritten objectFilter, at release.Release,
	options config.Options) finding.List {
	outcome := convert.Deliver(objects, asWritten, at, options)
	converted, findings := outcome.Objects, outcome.Findings
	s.objects = objectSetOf(converted)
	given, refused := objectSetOf(objects), map[id]bool{}
	var errs finding.List
	for _, f := range findings {
		if i := (id{f.Resource.Kind, f.Resource.Name}); options.Refuses(f) && !f.Code.IsSafeguard() && !p.isDroppedField(f) {
			// An object that is refused for its header, or that swallowed the next one, may hide a pool.
			s.partial = s.partial || p.base != nil && (given[i] == nil && s.objects[i] == nil || f.Code == finding.RepeatedKey)
			refused[i] = true
			if p.live.objects[i] == nil || at != p.from {
				errs.Add(f)
			}
		}
	}
	for i, o := range s.objects {
		if (refused[i] || refused[idOf(o.Source())]) && !karpenter.IsAlpha(o) {
			s.unknown[i] = true
		}
	}
	// Without a base the same errors are the render's own, if they still matter at the target.
	if p.base != nil || p.from != p.to {
		p.reportUnknown(errs)
	}
	return findings
}

func (p *planner) reportUnknown(findings finding.List) {
	for _, f := range findings {
		if f.Severity == finding.Error {
			unknown := finding.StartUnknown.New(fmt.Sprintf("What the cluster holds on %s is not known. %s", p.from, f.Message),
				"Give an export of the NodePools and EC2NodeClasses with --live, or compare them by hand.").At(f.Position)
			unknown.Resource, unknown.Field = f.Resource, f.Field
			p.findings.Add(unknown)
		}
	}
}

// bridged is the start in the API version that the target stores, as Karpenter's webhook would
// convert it. That is the form in which the new controller first hashes it.
func (p *planner) bridged(start *state) *state {
	at := p.to
	if at.AtLeast(release.V1API) {
		at = release.LastPatchOf(release.V1API)
	}
	needsConversion := func(o *manifest.Object) bool { return !karpenter.IsAlpha(o) && o.APIVersion() != at.Storage(o.Kind()) }
	if at.Before(release.BetaAPI) || !start.objects.has(needsConversion) {
		return start
	}
	s := new(state)
	*s = *start
	s.unknown = maps.Clone(start.unknown)
	options, _ := config.Resolve() // the defaults alone give no finding
	options.Placeholders = p.options.Placeholders
	for _, f := range p.convert(s, slices.DeleteFunc(start.objects.sorted(), karpenter.IsAlpha), nil, at, options) {
		if f.Impact == finding.ReplacesNodes {
			s.drifts[f.Resource.Name] = append(s.drifts[f.Resource.Name], f.Message)
		}
	}
	for i, o := range start.objects {
		if s.objects[i] == nil {
			s.objects[i] = o
		}
	}
	return s
}
