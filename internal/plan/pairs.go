package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A clusterPair is one cluster before and after a change. A side that does not have it is empty.
type clusterPair struct {
	name       string
	base, head cluster.Cluster
	// added and removed say that only one side has the cluster, while the other has different ones.
	added, removed bool
	// paths are what render takes for the head. There are none if render cannot read it.
	paths []string
	// unbuilt are the names of the base's NodePools whose source is still there, and can no longer be read.
	unbuilt map[string]bool
	// moved holds the reason to doubt each NodePool that changes apps or branches.
	moved map[string]string
}

// pairClusters matches the clusters of the two sides. It returns at least one pair.
func pairClusters(m Manifests) []clusterPair {
	unread := map[string]bool{}
	for _, c := range m.Clusters {
		for _, f := range c.Unread {
			unread[f.File] = true
		}
		for _, app := range c.Apps {
			unread[app.File] = unread[app.File] || len(app.Unread) > 0 && !app.IsDeclared()
		}
	}
	// An ApplicationSet that can no longer be expanded belongs to no cluster.
	isLost := map[string]bool{}
	for _, f := range m.unread {
		isLost[f.File] = isLost[f.File] || hidesObjects(f)
	}
	pairs := pairSides(m)
	for i := range pairs {
		pairs[i].unbuilt = map[string]bool{}
		isBroken := map[string]bool{}
		for _, app := range pairs[i].head.Apps {
			isBroken[app.Key()] = slices.ContainsFunc(app.Unread, hidesObjects)
		}
		for _, app := range pairs[i].base.Apps {
			isUnbuilt := unread[app.File]
			if app.IsDeclared() {
				broken, remains := isBroken[app.Key()]
				isUnbuilt = broken || !remains && (isLost[app.File] && !pairs[i].head.RunsRootOf(app) || m.hasBrokenParent(app))
			}
			for _, o := range app.Objects {
				if isUnbuilt && karpenter.IsNodePool(o) {
					pairs[i].unbuilt[o.Name()] = true
				}
			}
		}
		pairs[i].dropUndelivered()
		pairs[i].moved = movedPools(pairs[i].base, pairs[i].head)
		pairs[i].doubtOtherBranches()
	}
	return pairs
}

// dropUndelivered takes out of the head the objects that a tool delivered, and that now lie in files which none does.
func (p *clusterPair) dropUndelivered() {
	delivered := map[id]bool{}
	for _, app := range p.base.Apps {
		for _, o := range app.Objects {
			delivered[idOf(o)] = delivered[idOf(o)] || app.IsDeclared() && isPoolOrClass(o) && len(p.unbuilt) == 0
		}
	}
	p.head.Apps = slices.Clone(p.head.Apps)
	for i, app := range p.head.Apps {
		if app.Destination.IsZero() && !app.IsDeclared() {
			p.head.Apps[i].Objects = manifest.Filter(app.Objects, func(o *manifest.Object) bool { return !delivered[idOf(o)] })
		}
	}
}

// hasBrokenParent reports whether an app that is gone may only be missing because one that leads to it no longer builds.
// Such an app holds no object, so the base does not list it.
func (m Manifests) hasBrokenParent(child cluster.App) bool {
	return slices.ContainsFunc(m.Clusters, func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Apps, func(app cluster.App) bool {
			mayLead := app.Destination == child.Destination ||
				!app.Destination.IsNamed() && app.Kind == cluster.Application && child.Kind == app.Kind
			wasListed := func(base cluster.Cluster) bool { return slices.Contains(appNames(base), app.Key()) }
			return slices.ContainsFunc(app.Unread, hidesObjects) &&
				(slices.Contains(app.Reads, child.File) || mayLead && !slices.ContainsFunc(m.Base.Clusters, wasListed))
		})
	})
}

func pairSides(m Manifests) []clusterPair {
	heads := slices.Clone(m.Clusters)
	var bases []cluster.Cluster
	if m.Base != nil {
		bases = m.Base.Clusters
	}
	if len(heads) == 0 && len(bases) <= 1 {
		heads = []cluster.Cluster{{Name: "."}}
		if len(bases) == 1 {
			heads[0].Name = bases[0].Name
		}
	}
	pairs := make([]clusterPair, len(heads))
	for i, head := range heads {
		pairs[i] = clusterPair{name: head.Name, head: head, paths: m.previewPaths(head)}
		heads[i].Apps = head.Sources()
	}
	if len(bases) == 0 {
		return pairs
	}
	if len(heads) == 1 && len(bases) == 1 && mayBeSame(heads[0], bases[0]) {
		pairs[0].base = bases[0]
		return pairs
	}

	baseOf := matchClusters(heads, bases)
	matched := map[int]bool{}
	for i := range pairs {
		if b, found := baseOf[i]; found {
			pairs[i].base, matched[b] = bases[b], true
		} else if b := slices.IndexFunc(bases, heads[i].IsEnvironmentOf); b >= 0 {
			pairs[i].base, matched[b] = bases[b], true
		} else {
			pairs[i].added = true
		}
	}
	for b, base := range bases {
		if !matched[b] {
			pairs = append(pairs, clusterPair{name: base.Name, base: base, removed: true})
		}
	}
	return followApps(pairs, heads)
}

// mayBeSame is false for two clusters that have different names of their own. An address may be that of any name.
func mayBeSame(a, b cluster.Cluster) bool {
	isAddress := func(c cluster.Cluster) bool { return strings.Contains(c.Destination.Name, "://") }
	return !a.Destination.IsNamed() || !b.Destination.IsNamed() || a.Destination == b.Destination || isAddress(a) != isAddress(b)
}

// matchClusters gives the index of each head's base: the one of the same destination or name, else the one that has
// most of its apps, else most of its NodePools. A tie matches nothing, since a guess could hide a deletion.
func matchClusters(heads, bases []cluster.Cluster) map[int]int {
	baseOf, taken := map[int]int{}, map[int]bool{}
	for _, keysOf := range []func(cluster.Cluster) []string{destination, clusterName, appNames, poolNames} {
		owners := map[string][]int{}
		for b, base := range bases {
			if !taken[b] {
				for _, key := range keysOf(base) {
					owners[key] = append(owners[key], b)
				}
			}
		}
		// byHead and byBase both count the keys that two clusters share.
		byHead, byBase := map[int]map[int]int{}, map[int]map[int]int{}
		for h, head := range heads {
			if _, done := baseOf[h]; done {
				continue
			}
			byHead[h] = map[int]int{}
			for _, key := range keysOf(head) {
				for _, b := range owners[key] {
					if !mayBeSame(head, bases[b]) {
						continue
					}
					if byBase[b] == nil {
						byBase[b] = map[int]int{}
					}
					byHead[h][b]++
					byBase[b][h]++
				}
			}
		}
		for h, counts := range byHead {
			if b := soleLargest(counts); b >= 0 && soleLargest(byBase[b]) == h {
				baseOf[h], taken[b] = b, true
			}
		}
	}
	return baseOf
}

// soleLargest returns the key of the largest count, or -1 if there is none or a tie.
func soleLargest(counts map[int]int) int {
	best, most := -1, 0
	for key, n := range counts {
		switch {
		case n > most:
			best, most = key, n
		case n == most:
			best = -1
		}
	}
	return best
}

func destination(c cluster.Cluster) []string {
	if d := c.Destination; !d.IsZero() && !d.IsLoose {
		return []string{d.Name + " " + d.Folder + " " + d.Root}
	}
	return nil
}

func clusterName(c cluster.Cluster) []string { return []string{c.Name} }

func appNames(c cluster.Cluster) []string {
	var names []string
	for _, app := range c.Sources() {
		names = append(names, app.Key())
	}
	return names
}

func poolNames(c cluster.Cluster) []string {
	var names []string
	for _, o := range c.Objects() {
		if karpenter.IsNodePool(o) {
			names = append(names, o.Name())
		}
	}
	return names
}

// followApps moves each app of the base to the pair whose head has it. Clusters come from the layout, so adding
// or removing one overlay can regroup apps that did not change, and their NodePools would look deleted.
func followApps(pairs []clusterPair, heads []cluster.Cluster) []clusterPair {
	homes := map[string][]int{}
	for i, head := range heads {
		for _, app := range head.Apps {
			homes[homeKey(app)] = append(homes[homeKey(app)], i)
		}
	}
	// An app that is now a base goes to the overlays that build on it, and one that a tool now delivers to that tool's clusters.
	readers := map[string][]int{}
	for i, head := range heads {
		for _, app := range head.Apps {
			for _, name := range app.Reads {
				if (app.Kind == cluster.Kustomization || app.IsDeclared()) && homes[name] == nil && !slices.Contains(readers[name], i) {
					readers[name] = append(readers[name], i)
				}
			}
		}
	}
	maps.Copy(homes, readers)
	leaving := make([][]cluster.App, len(pairs))
	for i := range pairs {
		var staying []cluster.App
		for _, app := range pairs[i].base.Apps {
			home := homes[homeKey(app)]
			// Where a tool says which cluster gets an app, its leaving that cluster is real.
			isGuess := !app.IsDeclared() && !app.Destination.IsNamed() || app.Destination.Name == cluster.InCluster && len(home) == 1 &&
				!pairs[home[0]].head.Destination.IsNamed() && app.Destination.IsLoose
			if isGuess && len(home) > 0 && !slices.Contains(home, i) {
				leaving[i] = append(leaving[i], app)
			} else {
				staying = append(staying, app)
			}
		}
		pairs[i].base.Apps = staying
	}
	for i, apps := range leaving {
		for _, app := range apps {
			moved := true
			for _, home := range homes[homeKey(app)] {
				// The working files of an app that tracked another branch were no cluster's, and are not removed from one.
				delivers := func(other cluster.App) bool { return other.IsDeclared() && slices.Contains(other.Reads, app.File) }
				moved = (pairs[home].adopt(app, pairs[i].base) || slices.ContainsFunc(pairs[home].head.Apps, delivers)) && moved
			}
			if !moved {
				pairs[i].base.Apps = append(pairs[i].base.Apps, app)
			}
		}
	}
	var kept []clusterPair
	for i, pair := range pairs {
		if !pair.removed || len(pair.base.Apps) > 0 || len(leaving[i]) == 0 {
			kept = append(kept, pair)
		}
	}
	return kept
}

func homeKey(app cluster.App) string {
	if app.IsDeclared() {
		return app.Key() + " " + app.File
	}
	return app.File
}

// adopt adds an app of another cluster to the base, unless that already has other objects of its names.
func (p *clusterPair) adopt(app cluster.App, from cluster.Cluster) bool {
	if slices.Contains(appNames(p.base), app.Key()) {
		return true
	}
	held := objectSetOf(p.base.Objects())
	for i := range objectSetOf(app.Objects) {
		if held[i] != nil {
			return false
		}
	}
	if p.added {
		p.added = false
		p.base.Inherited, p.base.Pins, p.base.Unread = from.Inherited, from.Pins, from.Unread
	}
	p.base.Apps, p.base.Unread = append(p.base.Apps, app), slices.Concat(p.base.Unread, app.Unread)
	return true
}
