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

// A leg is the move from one release to the next that runs.
type leg struct {
	from, to release.Release
}

func (l leg) isUp() bool { return l.from.Compare(l.to) < 0 }

// crosses reports whether the leg goes up past a release, and recrosses whether it comes down past it.
func (l leg) crosses(version string) bool { return l.from.Before(version) && l.to.AtLeast(version) }

func (l leg) recrosses(version string) bool { return l.to.Before(version) && l.from.AtLeast(version) }

// A router writes the stops in order.
type router struct {
	*planner
	needs needs
	// options are those of the last commit. Each commit keeps what the one before it set.
	options map[string]string
	// askedForWebhook says that a step has already found the webhook's Service.
	askedForWebhook bool
}

func (p *planner) route(start *state) []Stop {
	route := p.stops()
	r := &router{planner: p, needs: p.needsOf(start), options: map[string]string{}}
	for _, flag := range p.Overrides {
		r.options[flag.Name] = flag.Value
	}
	// The route sets these where their time has come.
	delete(r.options, "legacy")
	delete(r.options, "sharedKubelet")
	r.options["from"] = p.from.String()

	for i := range route {
		stop := &route[i]
		l := leg{stop.From, stop.Version}
		// What has to be true before leaving a release ends that stop, unless it is where the route begins.
		if i == 0 {
			stop.Steps = inPhase(Before, r.leave(l))
		} else {
			route[i-1].Steps = append(route[i-1].Steps, inPhase(After, r.leave(l))...)
		}
		stop.Steps = slices.Concat(stop.Steps, inPhase(Before, r.prepare(l)), inPhase(Move, r.move(l, stop.Optional)))
		stop.Options = maps.Clone(r.options)
		stop.Steps = append(stop.Steps, inPhase(After, r.arrive(l))...)
		stop.IAM = append([]string{}, iam.Changes(l.from, l.to)...)
		stop.Hazards = r.hazards(l)
	}
	return route
}

func inPhase(phase Phase, steps []Step) []Step {
	for i := range steps {
		steps[i].Phase = phase
	}
	return steps
}

// stops are the mandatory ones, after a patch release where only that one can be rolled back to.
func (p *planner) stops() []Stop {
	route := []Stop{}
	if p.from == p.to {
		return route
	}
	whole := leg{p.from, p.to}
	switch {
	case whole.crosses("0.32") && p.from.Before("0.31.4"):
		route = append(route, Stop{Version: release.MustParse("0.31.4").LastPatch(), Optional: true, Why: "No earlier release can be rolled back to once NodePools exist."})
	case whole.crosses("1.0") && p.from.AtLeast("0.33") && !p.from.Serves("karpenter.sh/v1", "NodePool"):
		route = append(route, Stop{Version: p.from.LastPatch(), Optional: true, Why: "1.0 can be rolled back only to a patch that has the conversion webhook."})
	}
	for _, r := range release.Stops(p.from, p.to) {
		route = append(route, Stop{Version: r, Why: whyStop(r, whole.isUp())})
	}
	route = append(route, Stop{Version: p.to})
	for i, from := 0, p.from; i < len(route); i++ {
		route[i].From, from = from, route[i].Version
	}
	return route
}

func whyStop(r release.Release, up bool) string {
	switch {
	case r.Line() == "0.32":
		return "It is the only release that runs Provisioners and NodePools side by side."
	case r.Line() == "1.0" && up:
		return "It rewrites what is stored as v1, and 1.1 reads nothing else."
	case r.Line() == "1.0":
		return "It is the only release that accepts the NodeClaims of 1.1 and still serves v1beta1."
	case up:
		return "Only 0.33 to 0.37 lead to 1.0."
	}
	return "Earlier patches cannot take over what a newer release has stored."
}

func alternative(route []Stop) string {
	mandatory := len(slices.DeleteFunc(slices.Clone(route), func(s Stop) bool { return s.Optional }))
	if mandatory < 3 {
		return ""
	}
	return fmt.Sprintf("This route has %d mandatory moves. The other way is to build a new cluster on %s and move the workloads to it: "+
		"that needs one render and no stop, and replaces every node once.", mandatory, route[len(route)-1].Version)
}

// commit is a step that sets options, given as names and values, for a render at a release.
func (r *router) commit(text string, at release.Release, settings ...string) Step {
	r.options["version"] = at.String()
	r.suit(at)
	for pair := range slices.Chunk(settings, 2) {
		r.options[pair[0]] = pair[1]
	}
	if accepted := r.acceptReplacements(at); len(accepted) > 0 {
		text += fmt.Sprintf(" Allowing %s accepts that nodes are replaced.", strings.Join(accepted, " and "))
	}
	return Step{Text: text, Options: maps.Clone(r.options), Command: r.renderCommand(at, r.options)}
}

// acceptReplacements allows, in the commit's options, the replacements that the move to a release
// cannot avoid. A pull request has to say so itself.
func (r *router) acceptReplacements(at release.Release) (accepted []string) {
	if r.Base != nil {
		return nil
	}
	own, _ := config.FromInput(r.Objects) // the commit's render reports what is wrong with the options
	options, _ := config.Resolve(r.Defaults, own, layerOf(r.options))
	for _, f := range convert.Apply(r.Objects, at, options).Findings {
		unavoidable := f.Code == finding.ReferenceCorrected || f.Code == finding.ClassChanged || f.Code == finding.GracePeriodLost
		if unavoidable && options.Refuses(f) && !slices.Contains(accepted, string(f.Code)) {
			accepted = append(accepted, string(f.Code))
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

// suit overrides the user's options that a release refuses or is too early for, and adds those that it demands.
func (r *router) suit(at release.Release) {
	own := r.planner.options
	override := func(applies bool, name, value string) {
		if applies {
			r.options[name] = value
		}
	}
	override(own.FreezeDrift && (at != r.to || r.options["freezeDrift"] != ""), "freezeDrift", fmt.Sprint(at.AtLeast("0.34") || at == r.to))
	override(!own.Webhook && at.AtLeast("1.0"), "webhook", "true")
	override(own.Legacy != "" && at.AtLeast("0.33"), "legacy", config.LegacyDrop)
	override(own.Legacy != "" && at.Before("0.32"), "legacy", config.LegacyKeep)
	override(own.SharedKubelet != "" && at.AtLeast("1.1"), "sharedKubelet", config.KubeletSplit)
	override(own.SharedKubelet != "" && at == r.to && at.Line() == "1.0", "sharedKubelet", own.SharedKubelet)
	// From 1.0 a render cannot tell what a silent class holds, but the route can.
	from, _ := release.Parse(r.options["from"]) // the route wrote it
	override(own.IMDSHopLimit == 0 && r.needs.hopLimit != "" && from.AtLeast("1.0"), "imdsHopLimit", r.needs.hopLimit)
}

// hazards are the release's own faults, and the changes of every line that the leg enters.
func (r *router) hazards(l leg) []string {
	hazards := []string{}
	for _, h := range slices.Concat(l.to.Defects(), release.Changes(l.from, l.to)) {
		// A fault that only a later line mends is a reason to go on, which the route does.
		if r.needs.rulesOut(h.Concerns) || l.to != r.to && !h.Use.IsZero() {
			continue
		}
		hazards = append(hazards, h.Text+when(!h.Use.IsZero(), fmt.Sprintf(" %s is free of that.", h.Use)))
	}
	return hazards
}
