package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A Request is everything that a plan depends on.
type Request struct {
	// Request holds the manifests as they are to be, and the flags. Without objects the route is the general one.
	render.Request
	// Paths and SourceFlags are how the user named the manifests, for the commands that the plan prints.
	Paths, SourceFlags []string
	// Removed are the Paths that only the base has.
	Removed []string
	// Base is the manifests before the change, or nil.
	Base *Base
	// Live is an export of the cluster, or nil.
	Live *manifest.File
	// Now decides which nodes are past their age.
	Now time.Time
}

// A Base is the manifests that the cluster received last.
type Base struct {
	Objects []*manifest.Object
	// Findings say why some could not be read.
	Findings finding.List
	// Empty are the paths at which it holds no Karpenter object.
	Empty []string
	// Gaps say which other files it lacks, and what was read in their place.
	Gaps finding.List
	// Name stands for Folder in findings, where the files were only read from a temporary one.
	Folder, Name string
}

// ErrNoStart means that nothing says which release runs now.
var ErrNoStart = errors.New("name the release that runs now with --from, or the manifests before the change with --base")

// A planner is one plan in progress.
type planner struct {
	Request
	options  config.Options
	from, to release.Release
	// pinned is the release that the manifests themselves pin, if any.
	pinned   release.Release
	written  fleet
	live     export
	findings finding.List
}

// Run plans. A problem in the input is a finding; an error means bad usage, or that the run broke.
func Run(request Request) (Plan, error) {
	p := &planner{Request: request, written: fleetOf(request.Objects)}
	plan := Cluster{Route: []Stop{}, Pools: []Pool{}, Nodes: []Node{}, Note: "Fix the errors below to see which nodes are affected."}
	err := p.settle()
	if plan.From, plan.Version = p.from, p.to; err == nil && !p.findings.Failed() {
		err = p.fill(&plan)
	}
	whole := Plan{Clusters: []Cluster{plan}, Findings: p.judged(plan.Pools)}
	whole.summarize()
	return whole, err
}

// settle reads the options, the two releases and the export.
func (p *planner) settle() (err error) {
	if err := p.keepBasePin(); err != nil {
		return err
	}
	target, err := p.pin(p.Objects, p.Overrides)
	if err != nil {
		return err
	}
	p.options, p.to = target.Options, target.Release
	if p.to.IsZero() || slices.ContainsFunc(target.Findings, isBadOption) {
		p.findings = slices.Concat(p.Known, target.Findings)
		return nil
	}
	p.findings.Add(slices.DeleteFunc(target.Findings, func(f finding.Finding) bool { return f.Field != "version" })...)
	if err := p.settleFrom(); err != nil {
		return err
	}
	if p.Live != nil {
		var findings finding.List
		p.live, findings = readExport(p.Live)
		p.findings.Add(findings...)
	}
	p.checkOneCluster()
	return nil
}

// keepBasePin stays on the base's release when a change removes everything, and the pin with it.
func (p *planner) keepBasePin() error {
	if p.Base == nil || len(p.Objects) > 0 {
		return nil
	}
	base, err := p.pin(p.Base.Objects, nil)
	if !base.Release.IsZero() {
		p.Overrides = slices.Concat(config.Layer{}.With("version", base.Release.String()), p.Overrides)
	}
	return err
}

func isBadOption(f finding.Finding) bool {
	return f.Code == finding.UnknownOption || f.Code == finding.ConflictingSetup
}

// settleFrom takes the flag, else the base's pin, else a pin that --version moves away from, else
// the from option in the manifests, which often outlives the move that it guarded.
func (p *planner) settleFrom() error {
	own, err := p.pin(p.Objects, nil)
	var base render.Result
	if err == nil && p.Base != nil {
		base, err = p.pin(p.Base.Objects, nil)
	}
	flags, badFlags := config.Resolve(p.Overrides)
	p.findings.Add(badFlags...)
	p.pinned = own.Release
	switch p.from = cmp.Or(flags.From, base.Release); {
	case err != nil || !p.from.IsZero():
	case !p.pinned.IsZero() && p.pinned != p.to:
		p.from = p.pinned
	case p.Base != nil:
		p.from = cmp.Or(p.options.From, p.to)
	default:
		if p.from = p.options.From; p.from.IsZero() {
			return ErrNoStart
		}
	}
	return err
}

// pin has render choose the release, from the config object, the controller and the flags.
func (p *planner) pin(objects []*manifest.Object, flags config.Layer) (render.Result, error) {
	result, err := render.Run(render.Request{
		Objects:   slices.DeleteFunc(slices.Clone(objects), karpenter.IsKarpenter),
		Defaults:  p.Defaults,
		Overrides: flags.With("crds", config.CRDsNever),
		CRDs:      p.CRDs,
	})
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		return f.Code == finding.NoInput || f.Code == finding.ClusterSkipsStop
	})
	return result, err
}

func (p *planner) checkOneCluster() {
	for _, o := range p.Objects {
		if last := p.written[idOf(o)]; inFleet(o) && last != o && !last.Root.Get("spec").Equal(o.Root.Get("spec")) {
			p.findings.Add(o.Finding(finding.SeveralClusters, "", fmt.Sprintf("Another %s of this name, at %s, differs.", o.Kind(), last.Place()),
				"Plan one cluster at a time: name the folder or kustomization that it receives."))
		}
	}
}

func (p *planner) fill(plan *Cluster) error {
	start := p.start()
	p.checkBase(start)
	plan.Route = p.route(start)
	plan.Alternative = alternative(plan.Route)
	if stops := release.Stops(p.from, p.to); p.Base != nil && len(stops) > 0 {
		p.findings.Add(finding.SeveralStops.New(fmt.Sprintf("The change moves from %s to %s at once, and %s has to run in between.", p.from, p.to, stops[0]),
			"Merge one commit for each step of the route."))
	}
	if p.from.Before("1.1") && p.to.AtLeast("1.1") {
		p.findings.Add(p.live.leftovers()...)
	}
	end, err := p.rehearse(plan.Route)
	// A safeguard still fails the plan, but the verdicts show what the user is asked to accept.
	if err != nil || slices.ContainsFunc(p.findings, func(f finding.Finding) bool { return f.Severity == finding.Error && !f.Code.IsSafeguard() }) {
		return err
	}
	j := p.newJudge(start, end)
	plan.Pools, plan.Nodes, plan.Note = j.pools(), j.nodes(), ""
	if len(p.written) == 0 && len(plan.Route) > 0 && p.Base == nil {
		plan.Note = "This is the general route. Name your pools and classes to see only their steps, and what happens to their nodes."
	} else if len(plan.Pools) == 0 {
		plan.Note = "The manifests hold no pool."
	}
	return j.err
}
