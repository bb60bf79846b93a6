package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render/convert"
)

// An upgradeStep is the move from one release to the next that runs.
type upgradeStep struct {
	from, to release.Release
}

func (u upgradeStep) isUp() bool { return u.from.Compare(u.to) < 0 }

// crosses reports whether the upgradeStep goes up past a release, and recrosses whether it comes down past it.
func (u upgradeStep) crosses(version string) bool {
	return u.from.Before(version) && u.to.AtLeast(version)
}

func (u upgradeStep) recrosses(version string) bool {
	return u.to.Before(version) && u.from.AtLeast(version)
}

// A router writes the stops in order.
type router struct {
	planner    *planner
	from, to   release.Release
	conditions conditions
	// options are those of the last commit. Each commit keeps what the one before it set.
	options map[string]string
	// askedForWebhook says that a step has already found the webhook's Service.
	askedForWebhook bool
}

func (p *planner) route(start *state) []Stop {
	route := p.stops()
	r := &router{planner: p, from: p.from, to: p.to, conditions: p.conditionsOf(start), options: map[string]string{}}
	for _, flag := range p.layers.Overrides {
		r.options[flag.Name] = flag.Value
	}
	// The route sets these where their time has come.
	delete(r.options, "legacy")
	delete(r.options, "sharedKubelet")
	r.options["from"] = p.from.String()

	for i := range route {
		stop := &route[i]
		u := upgradeStep{stop.From, stop.Version}
		// What has to be true before leaving a release ends that stop, unless it is where the route begins.
		if i == 0 {
			stop.Steps = inPhase(Before, r.leave(u))
		} else {
			route[i-1].Steps = append(route[i-1].Steps, inPhase(After, r.leave(u))...)
		}
		stop.Steps = slices.Concat(stop.Steps, inPhase(Before, r.prepare(u)), inPhase(Move, r.move(u, stop.Optional)))
		stop.Options = maps.Clone(r.options)
		stop.Steps = append(stop.Steps, inPhase(After, r.arrive(u))...)
		stop.IAM = append(append([]string{}, iam.Changes(u.from, u.to)...), iam.Limits(u.to)...)
		stop.Hazards = r.hazards(u)
	}
	return route
}

func inPhase(phase Phase, steps []Step) []Step {
	for i := range steps {
		steps[i].Phase = phase
	}
	return steps
}

// stops are the releases that run after the start, in order.
func (p *planner) stops() []Stop {
	route := []Stop{}
	if p.from == p.to {
		return route
	}
	from := p.from
	for _, stop := range release.Route(p.from, p.to) {
		route = append(route, Stop{From: from, Version: stop.Release, Optional: stop.Optional, Why: stop.Why})
		from = stop.Release
	}
	return append(route, Stop{From: from, Version: p.to})
}

func alternative(route []Stop) string {
	mandatory := 0
	for _, stop := range route {
		if !stop.Optional {
			mandatory++
		}
	}
	if mandatory < 3 {
		return ""
	}
	return fmt.Sprintf("This upgrade path has %d required steps. The other way is to build a new cluster on %s and move the "+
		"workloads to it: that needs no intermediate version, and replaces every node once.",
		mandatory, route[len(route)-1].Version)
}

// commit is a step that sets options, given as names and values, for a render at a release.
func (r *router) commit(text string, at release.Release, settings ...string) Step {
	r.options["version"] = at.String()
	r.adjustOptions(at)
	for pair := range slices.Chunk(settings, 2) {
		r.options[pair[0]] = pair[1]
	}
	if accepted := r.acceptReplacements(at); len(accepted) > 0 {
		text += fmt.Sprintf(" Allowing %s accepts that nodes are replaced.", strings.Join(accepted, " and "))
	}
	return Step{Text: text, Options: maps.Clone(r.options), Command: r.planner.renderCommand(at, r.options)}
}

// acceptReplacements allows, in the commit's options, the replacements that the move to a release
// cannot avoid. A pull request has to say so itself.
func (r *router) acceptReplacements(at release.Release) (accepted []string) {
	if r.planner.base != nil {
		return nil
	}
	options := r.planner.settingsAt(layerOf(r.options)).Options
	for _, f := range convert.Apply(r.planner.objects, at, options).Findings {
		unavoidable := f.Code == finding.ReferenceCorrected || f.Code == finding.ClassChanged || f.Code == finding.GracePeriodLost
		if unavoidable && options.Refuses(f) && !slices.Contains(accepted, string(f.Code)) {
			accepted = append(accepted, string(f.Code))
			r.planner.accepted = append(r.planner.accepted, f.Code)
		}
	}
	if len(accepted) > 0 {
		var allowed []string
		for _, code := range options.Allow {
			allowed = append(allowed, string(code))
		}
		r.options["allow"] = strings.Join(append(allowed, accepted...), ",")
	}
	return accepted
}

// adjustOptions overrides the user's options that a release refuses or is too early for, and adds those that it demands.
func (r *router) adjustOptions(at release.Release) {
	own := r.planner.options
	override := func(applies bool, name, value string) {
		if applies {
			r.options[name] = value
		}
	}
	override(own.FreezeDrift && (at != r.to || r.options["freezeDrift"] != ""), "freezeDrift",
		fmt.Sprint(at.AtLeast(release.Budgets) || at == r.to))
	override(!own.Webhook && at.AtLeast(release.V1API), "webhook", "true")
	override(own.Legacy != "" && at.AtLeast(release.AlphaRemoved), "legacy", config.LegacyDrop)
	override(own.Legacy != "" && at.Before(release.BetaAPI), "legacy", config.LegacyKeep)
	override(own.SharedKubelet != "" && at.AtLeast(release.BetaRemoved), "sharedKubelet", config.KubeletSplit)
	override(own.SharedKubelet != "" && at == r.to && at.Line() == release.V1API, "sharedKubelet", own.SharedKubelet)
	// From 1.0 a render cannot tell what an EC2NodeClass without a hop limit holds, but the route can.
	from, _ := release.Parse(r.options["from"]) // the route wrote it
	override(own.IMDSHopLimit == 0 && r.conditions.hopLimit != "" && from.AtLeast(release.V1API), "imdsHopLimit", r.conditions.hopLimit)
}

// hazards are the release's known bugs, and the breaking changes of every minor version that the upgradeStep enters.
func (r *router) hazards(u upgradeStep) []string {
	hazards := []string{}
	for _, h := range slices.Concat(u.to.Defects(), release.Changes(u.from, u.to)) {
		// A bug that only a later minor version fixes is a reason to go on, which the route does.
		if r.conditions.rulesOut(h.Concerns) || u.to != r.to && !h.Use.IsZero() {
			continue
		}
		hazards = append(hazards, h.Text+when(!h.Use.IsZero(), fmt.Sprintf(" %s does not have this bug.", h.Use)))
	}
	return hazards
}
