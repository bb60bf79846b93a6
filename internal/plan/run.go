package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
	"github.com/karpenter-render/karpenter-render/internal/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// A Request is everything that a plan depends on.
type Request struct {
	// Request holds the manifests as they are to be, and the flags. Without objects the route is the general one.
	render.Request
	// Paths and SourceFlags are how the user named the manifests, for the commands that the plan prints.
	Paths, SourceFlags []string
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
	plan := Plan{Route: []Stop{}, Pools: []Pool{}, Nodes: []Node{}, unjudged: "The errors have to be mended before nodes can be judged."}
	err := p.settle()
	if plan.From, plan.Version = p.from, p.to; err == nil && !p.findings.Failed() {
		err = p.fill(&plan)
	}
	plan.Findings = p.judged(plan.Pools)
	return plan, err
}

// settle reads the options, the two releases and the export.
func (p *planner) settle() (err error) {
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
	flags, _ := config.Resolve(p.Overrides)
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
		Objects:   slices.DeleteFunc(slices.Clone(objects), migrate.IsKarpenter),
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

func (p *planner) fill(plan *Plan) error {
	start := p.start()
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
	if err != nil || p.findings.Failed() {
		return err
	}
	j := p.newJudge(start, end)
	plan.Pools, plan.Nodes, plan.unjudged = j.pools(), j.nodes(), ""
	if len(plan.Pools) == 0 {
		plan.unjudged = "No pool was given, so this is the general route. Name your manifests to see only their steps, and what happens to their nodes."
	}
	return j.err
}

// rehearse renders every commit of the route, and returns the pools and classes of the last.
func (p *planner) rehearse(route []Stop) (end fleet, err error) {
	if len(p.Paths) == 0 {
		return fleet{}, nil
	}
	var commits []config.Layer
	for _, stop := range route {
		for _, step := range stop.Steps {
			if step.Options != nil {
				commits = append(commits, layerOf(step.Options))
			}
		}
	}
	if len(commits) == 0 {
		commits = append(commits, p.Overrides)
	}
	for _, commit := range commits {
		if end, err = p.render(commit); err != nil {
			return nil, err
		}
	}
	return end, nil
}

func layerOf(options map[string]string) config.Layer {
	var layer config.Layer
	for _, name := range slices.Sorted(maps.Keys(options)) {
		layer = layer.With(name, options[name])
	}
	return layer
}

func (p *planner) render(commit config.Layer) (fleet, error) {
	request := p.Request.Request
	// The cluster's API versions are today's, and strict is applied once, to the whole plan.
	request.APIVersions, request.Overrides = nil, commit.With("crds", config.CRDsNever).With("strict", "false")
	result, err := render.Run(request)
	if err != nil {
		return nil, err
	}
	p.findings.Add(slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
		// The route moves the controller too, and a change may remove everything.
		return f.Code == finding.ControllerMismatch && p.from != p.to && result.Release != p.pinned ||
			f.Code == finding.NoInput && p.Base != nil && len(p.Base.Objects) > 0 ||
			p.from != p.to && isRouteStep(f.Code)
	})...)
	if result.Objects == nil {
		result.Objects, _ = migrate.Run(p.Objects, result.Release, result.Options)
	}
	return fleetOf(result.Objects), nil
}

// isRouteStep reports whether a render's warning only asks for what the route already does.
func isRouteStep(code finding.Code) bool {
	return slices.Contains([]finding.Code{finding.AlphaKept, finding.KubeletAnnotated, finding.KubeletAnnotationLive, finding.KubeletMoved, finding.HopLimitKept}, code)
}

// judged says each thing once, though every commit's render may have said it, and applies strict.
// A render takes the manifests as written for the start, so its word on nodes yields to the verdicts.
func (p *planner) judged(pools []Pool) finding.List {
	impacts := map[string]finding.Impact{}
	for _, pool := range pools {
		impacts[pool.Name] = pool.Impact
	}
	type subject struct {
		code                       finding.Code
		kind, name, field, message string
		finding.Position
	}
	seen := map[subject]bool{}
	var judged finding.List
	for _, f := range p.findings {
		s := subject{f.Code, f.Resource.Kind, f.Resource.Name, f.Field, when(f.Resource.Name == "", f.Message), f.Position}
		aboutPool := f.Resource.Kind == migrate.NodePool || f.Resource.Kind == migrate.Provisioner
		overruled := aboutPool && f.Severity != finding.Error && f.Impact != finding.None && f.Impact != impacts[f.Resource.Name]
		if seen[s] || overruled {
			continue
		}
		seen[s] = true
		if p.Base != nil && p.Base.Folder != "" {
			rename := strings.NewReplacer(p.Base.Folder, p.Base.Name)
			f.File, f.Message = rename.Replace(f.File), rename.Replace(f.Message)
		}
		if p.options.Strict && f.Severity == finding.Warning && !p.options.Allows(f.Code) && f.Code != finding.KubernetesRange {
			f = f.As(finding.Error)
		}
		judged.Add(f)
	}
	return judged.Sorted()
}
