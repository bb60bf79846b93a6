package plan

import (
	"maps"
	"slices"
	"strings"
)

// SharedRoutes returns each different upgrade path once, named after the clusters that take it.
// A step then holds the preview command of each.
func (p Plan) SharedRoutes() []Cluster {
	var shared []Cluster
	for _, c := range p.Clusters {
		if len(c.Route) == 0 {
			continue
		}
		i := slices.IndexFunc(shared, func(s Cluster) bool { return slices.EqualFunc(s.Route, c.Route, sameStop) })
		if i < 0 {
			shared = append(shared, Cluster{Name: c.Name, From: c.From, Version: c.Version, Route: c.Route, Alternative: c.Alternative})
			continue
		}
		shared[i].Name += ", " + c.Name
		shared[i].Route = joinRoutes(shared[i].Route, c.Route)
	}
	return shared
}

func sameStop(a, b Stop) bool {
	return a.From == b.From && a.Version == b.Version && slices.Equal(a.Hazards, b.Hazards) && slices.EqualFunc(a.Steps, b.Steps, sameStep)
}

// sameStep ignores preview commands, which name one cluster's paths.
func sameStep(a, b Step) bool {
	return a.Phase == b.Phase && a.Text == b.Text && maps.Equal(a.Options, b.Options) && (a.Options != nil || a.Command == b.Command)
}

// joinRoutes returns the steps of two routes between the same releases, each in its order.
func joinRoutes(a, b []Stop) []Stop {
	joined := slices.Clone(a)
	for i := range joined {
		joined[i].Steps = joinSteps(a[i].Steps, b[i].Steps)
		for _, hazard := range b[i].Hazards {
			if !slices.Contains(joined[i].Hazards, hazard) {
				joined[i].Hazards = append(slices.Clip(joined[i].Hazards), hazard)
			}
		}
	}
	return joined
}

func joinSteps(a, b []Step) []Step {
	joined, next := slices.Clone(a), 0
	for _, step := range b {
		offset := slices.IndexFunc(joined[next:], func(other Step) bool { return sameStep(other, step) })
		if offset < 0 {
			joined = slices.Insert(joined, next, step)
			next++
			continue
		}
		next += offset + 1
		if same := &joined[next-1]; same.Command != step.Command {
			same.Command = strings.Trim(same.Command+"\n"+step.Command, "\n")
		}
	}
	phases := []Phase{Before, Move, After}
	slices.SortStableFunc(joined, func(a, b Step) int { return slices.Index(phases, a.Phase) - slices.Index(phases, b.Phase) })
	return joined
}

// summarize sets the plan's own fields from its clusters.
func (p *Plan) summarize() {
	p.Route, p.Pools, p.Nodes = []Stop{}, []Pool{}, []Node{}
	sameFrom, sameVersion := true, true
	for _, c := range p.Clusters {
		p.Pools = append(p.Pools, c.Pools...)
		p.Nodes = append(p.Nodes, c.Nodes...)
		sameFrom = sameFrom && c.From == p.Clusters[0].From
		sameVersion = sameVersion && c.Version == p.Clusters[0].Version
	}
	for _, c := range p.Clusters {
		if sameFrom {
			p.From = c.From
		}
		if sameVersion {
			p.Version = c.Version
		}
		switch {
		case !sameFrom || !sameVersion || len(c.Route) == 0:
		case len(p.Route) == 0:
			p.Route, p.Alternative = c.Route, c.Alternative
		default:
			p.Route = joinRoutes(p.Route, c.Route)
		}
	}
}
