package cluster

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Teams split one cluster across tools: Terraform installs the controller and the EC2NodeClasses, and Flux delivers
// the NodePools. Nothing in the files links the parts, so they are joined only where there is one way to do it.

// join returns the groups with each one's missing controller and EC2NodeClasses taken from the others.
func join(groups []*group) []*group {
	groups = joinNamesakes(groups)
	var controllers []*group
	for _, g := range groups {
		if g.names[controllerName] && !g.destination.IsZero() {
			controllers = append(controllers, g)
		}
	}
	takers := map[*group][]*group{}
	for _, g := range groups {
		if g.has(karpenter.IsAnyProvider) && !g.names[controllerName] {
			for _, lender := range g.chooseController(controllers) {
				takers[lender] = append(takers[lender], g)
			}
		}
	}
	spent := map[*group]bool{}
	for _, lender := range controllers {
		for _, g := range takers[lender] {
			switch {
			case g.isSharedBy > 1 || g.destination.IsZero() && len(takers[lender]) == 1, lender.destination.IsNamed() && len(takers[lender]) == 1:
				lender.absorb(g, "those have no other controller")
				spent[g] = true
			default:
				g.absorb(lender, "it has no other controller")
				spent[lender] = true
			}
		}
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return spent[g] })
	return borrowClasses(joinBeside(groups))
}

// joinNamesakes makes one group of those to which different tools give the same name.
func joinNamesakes(groups []*group) []*group {
	byName := map[string][]*group{}
	for _, g := range groups {
		if name := usualSpelling(g.destination.Name); name != "" && name != InCluster {
			byName[name] = append(byName[name], g)
		}
	}
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		namesakes := byName[usualSpelling(g.destination.Name)]
		sameTool := func(a, b *group) bool { return a != b && a.tool() == b.tool() }
		for _, a := range namesakes {
			if slices.ContainsFunc(namesakes, func(b *group) bool { return sameTool(a, b) }) {
				return false
			}
		}
		if len(namesakes) < 2 {
			return false
		}
		first := namesakes[max(0, slices.IndexFunc(namesakes, func(n *group) bool { return n.destination.IsNamed() }))]
		if g == first || !first.mayJoin(g) {
			return false
		}
		first.absorb(g, "they have the same name")
		return true
	})
}

// tool is the kind of app that stands for the group's delivery tool.
func (g *group) tool() AppKind {
	if kind := g.apps[0].Kind; kind != HelmRelease {
		return kind
	}
	return FluxKustomization
}

// mayJoin reports whether two groups can be parts of one cluster. Flux has one root in a cluster, and a cluster has one name.
func (g *group) mayJoin(other *group) bool {
	isFluxRoot := func(g *group) bool { return g.tool() == FluxKustomization && !g.destination.IsLoose }
	areTwo := isFluxRoot(g) && isFluxRoot(other) || g.destination.IsNamed() && other.destination.IsNamed()
	return g != other && !areTwo && !g.conflictsWith(other)
}

// absorb adds another group's apps. The reason is a clause that can follow "since".
func (g *group) absorb(other *group, reason string) {
	if !other.destination.IsZero() && !g.destination.IsZero() {
		g.notes.Add(finding.ClusterJoined.New(
			fmt.Sprintf("The cluster %s is taken to get %s too, since %s.", g.label(), other.describe(), reason),
			"If that is wrong, name each cluster's sources in "+config.ClustersFile+".").At(other.apps[0].Position))
	}
	g.apps, g.notes = slices.Concat(g.apps, other.apps), slices.Concat(g.notes, other.notes)
	g.names = objectNames(g.apps, karpenter.CurrentKind)
}

func (g *group) label() string {
	if g.destination.IsZero() {
		return g.name()
	}
	return g.destination.Name
}

func (g *group) describe() string {
	switch {
	case g.destination.Folder == "":
		return "the apps of " + g.destination.Name
	case g.destination.IsLoose && len(g.apps) == 1:
		return "the " + g.apps[0].Key()
	}
	return "the apps of " + g.destination.Folder
}

// chooseController returns the groups that g is a part of. Where it is a part of none, it may still take their version.
func (g *group) chooseController(controllers []*group) []*group {
	candidates := slices.DeleteFunc(slices.Clone(controllers), func(c *group) bool { return !g.destination.IsZero() && !g.mayJoin(c) })
	candidates = g.closest(candidates)
	isPart := func(c *group) bool {
		isBeside := g.destination.IsZero() && slices.ContainsFunc(c.apps, func(app *App) bool { return app.isRunAbove(g.name()) })
		return g.mayJoin(c) && (isBeside || !c.has(karpenter.IsNodePool))
	}
	isWhole := len(candidates) > 0 && !slices.ContainsFunc(candidates, func(c *group) bool { return !isPart(c) })
	// Files that no app delivers are for each of the clusters that would otherwise have no NodePool.
	if isWhole && (len(candidates) == 1 || g.destination.IsZero()) {
		g.isSharedBy = len(candidates)
		return candidates
	}
	if len(candidates) == 0 {
		candidates = controllers
	}
	var pins []Pin
	for _, c := range candidates {
		own := c.pins()
		if len(own) == 0 {
			return nil
		}
		for _, pin := range own {
			if !slices.Contains(pins, pin) {
				pins = append(pins, pin)
			}
		}
	}
	if _, agreed := Agreed(decisive(pins)); agreed {
		g.borrowedPins = decisive(pins)
	}
	return nil
}

// closest returns the candidates that have the group's name in their own, or else those that lie nearest to it.
func (g *group) closest(candidates []*group) []*group {
	words := func(g *group) []string { return wordsOf(path.Base(g.label())) }
	holds := func(all, some []string) bool {
		return len(some) > 0 && !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
	}
	own := words(g)
	for _, matches := range []func(other []string) bool{
		func(other []string) bool { return slices.Equal(own, other) },
		func(other []string) bool { return holds(own, other) || holds(other, own) },
	} {
		named := slices.DeleteFunc(slices.Clone(candidates), func(c *group) bool { return c.label() == InCluster || !matches(words(c)) })
		if len(named) > 0 {
			candidates = named
			break
		}
	}
	candidates = Nearest(g.place(), candidates, (*group).place)
	if g.destination.Name != InCluster {
		return candidates
	}
	// An in-cluster has no name, and its environment is often a word in those of its files or apps, as in pools-prod.
	hints := g.hints()
	return deepest(candidates, func(c *group) int {
		return len(slices.DeleteFunc(c.hints(), func(word string) bool { return !slices.Contains(hints, word) }))
	})
}

func wordsOf(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_./", r) })
	for i, word := range words {
		words[i] = usualSpelling(word)
	}
	return words
}

// hints are the words that may say which environment a group is for.
func (g *group) hints() []string {
	words := wordsOf(strings.Join([]string{g.place(), g.destination.Root, g.apps[0].Name}, "/"))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(words))), func(word string) bool {
		return slices.Contains([]string{"karpenter", "yaml", "yml"}, word)
	})
}

// place is a path that stands for the group. The apps of named clusters may all be declared in one file.
func (g *group) place() string {
	if d := g.destination; d.Folder != "" && !d.IsLoose {
		return d.Folder + "/-"
	}
	return g.apps[0].File
}

// borrowClasses gives each group the EC2NodeClasses that its NodePools lack, where all that could be meant are the same.
// A group that had nothing else is dropped.
func borrowClasses(groups []*group) []*group {
	holders := map[string][]location{}
	for _, g := range groups {
		for _, app := range g.apps {
			for _, o := range app.Objects {
				if karpenter.CurrentKind(o) == karpenter.EC2NodeClass {
					holders[o.Name()] = append(holders[o.Name()], location{o, app, g})
				}
			}
		}
	}
	lent := map[*manifest.Object]bool{}
	for _, g := range groups {
		for _, name := range g.missingClasses() {
			if classes := g.chooseClasses(holders[name]); len(classes) > 0 {
				class := classes[0]
				part := *class.app
				part.standFor(classes)
				part.Objects, part.Pins, part.Installations, part.Paths = []*manifest.Object{class.object}, nil, nil, nil
				g.apps, lent[class.object] = append(slices.Clip(g.apps), &part), true
				g.takeCRDs(class.group)
				g.notes.Add(class.object.Finding(finding.ClusterJoined, "",
					fmt.Sprintf("The cluster %s has no EC2NodeClass %s of its own, and is taken to use this one.", g.label(), name),
					"If that is wrong, name each cluster's sources in "+config.ClustersFile+"."))
			}
		}
	}
	return slices.DeleteFunc(groups, func(g *group) bool {
		isLeft := func(o *manifest.Object) bool { return karpenter.IsAnyProvider(o) && !lent[o] }
		return g.has(func(o *manifest.Object) bool { return lent[o] }) && !g.has(isLeft) && !g.names[controllerName] && !g.destination.IsNamed()
	})
}

// takeCRDs adds the releases of Karpenter's CRDs from a group that lends its EC2NodeClasses, and has no controller of its own.
func (g *group) takeCRDs(lender *group) {
	for _, app := range lender.apps {
		if !lender.names[controllerName] && len(app.Pins) > 0 && len(app.Objects) == 0 && !slices.Contains(g.apps, app) {
			g.apps = append(g.apps, app)
		}
	}
}

func (g *group) missingClasses() []string {
	var names []string
	held := objectNames(g.apps, karpenter.CurrentKind)
	for _, app := range g.apps {
		for _, o := range app.Objects {
			name := karpenter.NodeClassName(o)
			if name != nil && !held[karpenter.EC2NodeClass+"/"+name.Value] && !slices.Contains(names, name.Value) {
				names = append(names, name.Value)
			}
		}
	}
	return names
}

// chooseClasses returns those that could be meant, if they are the same or come from one source line.
func (g *group) chooseClasses(holders []location) []location {
	var candidates []*group
	for _, h := range holders {
		// lendClasses has dealt with the layout's own.
		if (g.mayJoin(h.group) || g.sharesController(h.group)) && (!g.destination.IsZero() || !h.group.destination.IsZero()) {
			candidates = append(candidates, h.group)
		}
	}
	candidates = g.closest(candidates)
	holders = slices.DeleteFunc(slices.Clone(holders), func(h location) bool { return !slices.Contains(candidates, h.group) })
	differs := func(h location) bool {
		first := holders[0].object
		return !h.object.Root.Get("spec").Equal(first.Root.Get("spec")) && (h.object.Origin() != first.Origin() || first.Origin().Line == 0)
	}
	if len(holders) == 0 || slices.ContainsFunc(holders, differs) {
		return nil
	}
	return holders
}
