package flux

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A root is the entries that start one cluster off.
type root struct {
	destination cluster.Destination
	entries     []*entry
}

// followRoots starts with the entries that nothing delivers, and goes on until each entry is in a root or is delivered by one.
func (r *reader) followRoots(ctx context.Context, entries []*entry) ([]*delivery, error) {
	var all []*delivery
	for len(entries) > 0 && r.Count(0) {
		outermost := r.outermost(ctx, entries)
		roots, err := r.group(ctx, outermost)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			deliveries, err := r.followRoot(ctx, root)
			if err != nil {
				return nil, err
			}
			all = append(all, deliveries...)
		}
		entries = slices.DeleteFunc(entries, func(e *entry) bool {
			return slices.Contains(outermost, e) || slices.ContainsFunc(all, func(d *delivery) bool { return d.reached[e.file] })
		})
	}
	// A path that a patch or a variable sets shows only now that what was taken for a root is delivered by another.
	for i := len(all) - 1; i >= 0; i-- {
		if slices.ContainsFunc(all, func(other *delivery) bool { return other != all[i] && other.delivers(all[i]) }) {
			all = slices.Delete(all, i, i+1)
		}
	}
	return all, nil
}

func (d *delivery) delivers(other *delivery) bool {
	return !slices.ContainsFunc(other.entries, func(e *entry) bool {
		return len(e.declaring) > 0 && (!d.reached[e.file] || e.isBootstrap())
	})
}

// outermost returns the entries of flux bootstrap, or else those that no other one points at.
func (r *reader) outermost(ctx context.Context, entries []*entry) []*entry {
	if found := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.isBootstrap() }); len(found) > 0 {
		return found
	}
	pointedAt := map[string]bool{}
	for _, e := range entries {
		for _, file := range e.declaring {
			for _, dir := range r.pathsIn(e.tree, file) {
				for _, name := range r.at(ctx, file, dir).Files {
					pointedAt[name] = pointedAt[name] || name != e.file
				}
			}
		}
	}
	if found := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return pointedAt[e.file] }); len(found) > 0 {
		return found
	}
	return []*entry{entries[0]} // they point at each other
}

// part matches a folder that holds one part of a cluster, below that cluster's own.
var part = regexp.MustCompile(`^((?:.*/)?clusters/.+)/(apps|infra|infrastructure|addons|core|platform|system|flux|karpenter)$`)

// group sorts entries into roots: by the folder that they keep in sync, and otherwise by the outermost that has a plain one.
func (r *reader) group(ctx context.Context, entries []*entry) ([]root, error) {
	homes, isSynced, absorbs := map[*entry]string{}, map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		_, objects, err := e.open(ctx, r.newDelivery(cluster.Destination{}, e.file))
		if err != nil {
			return nil, err
		}
		home := part.ReplaceAllString(strings.TrimSuffix(e.folder(), "/"+bootstrapName), "$1")
		for _, o := range inputsOf(objects) {
			if folder, ok := r.syncedFolder(ctx, e, o); ok {
				home, isSynced[folder] = folder, true
				break
			}
		}
		homes[e] = home
		absorbs[home] = absorbs[home] || e.dir == "" && !isSynced[home] && home != e.tree.Top && path.Base(home) != "clusters"
	}
	byFolder := map[string][]*entry{}
	for _, e := range entries {
		home := homes[e]
		for dir := home; dir != path.Dir(dir) && !e.isBootstrap(); dir = path.Dir(dir) {
			if absorbs[dir] {
				home = dir
			}
		}
		byFolder[home] = append(byFolder[home], e)
	}
	var roots []root
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		found := root{cluster.Destination{Name: path.Base(folder), Folder: folder}, byFolder[folder]}
		if !isSynced[folder] && slices.ContainsFunc(found.entries, func(e *entry) bool { return e.dir != folder }) {
			found.destination.IsLoose = true
			found.entries = append(found.entries, r.beside(ctx, found)...)
		}
		roots = append(roots, found)
	}
	return roots, nil
}

// beside returns the other manifests of a root's folder, which are taken to be applied with it. Subfolders count only
// in the layout that Flux documents, clusters/NAME. What a Kustomization of the root points at is left to that.
func (r *reader) beside(ctx context.Context, found root) []*entry {
	folder, t := found.destination.Folder, found.entries[0].tree
	if folder == t.Top {
		return nil
	}
	var own []string
	for _, e := range found.entries {
		own = append(own, e.reads...)
	}
	taken := slices.Concat(own, r.beyond(ctx, t, own).Files)
	var entries []*entry
	for _, name := range t.FluxResources(folder, source.Flux{Root: t.Top}) {
		e := &entry{file: name, tree: t, reads: []string{name}}
		if k, ok := t.Kustomization(name); ok {
			e = &entry{file: k.Path, dir: k.Dir, tree: t, reads: k.Reads}
		}
		isNear := e.folder() == folder && e.dir == "" || strings.Contains("/"+folder, "/clusters/")
		isManifest := e.dir != "" || !isTemplate(name) && slices.ContainsFunc(parseFile(t, name), (*manifest.Object).LooksLikeManifest)
		if isNear && isManifest && !slices.Contains(taken, e.file) && !r.describe(t, r.ReachOf(t, e.reads...)).leads {
			entries = append(entries, e)
		}
	}
	return entries
}

// followRoot splits a root whose entries cannot all be for one cluster, such as clusters/prod.yaml and clusters/staging.yaml.
func (r *reader) followRoot(ctx context.Context, found root) ([]*delivery, error) {
	d, err := r.followOne(ctx, found)
	if err != nil {
		return nil, err
	}
	rivals := d.rivals()
	if !found.destination.IsLoose || len(rivals) == 0 || !r.Count(0) {
		return []*delivery{d}, nil
	}
	r.Count(-d.counted)
	var all []*delivery
	for _, rival := range rivals {
		name := strings.TrimSuffix(strings.TrimSuffix(path.Base(rival), ".yaml"), ".yml")
		own := root{cluster.Destination{Name: name, Folder: rival, IsLoose: true}, slices.Clone(found.entries)}
		own.entries = slices.DeleteFunc(own.entries, func(e *entry) bool { return d.branch(e) != rival && slices.Contains(rivals, d.branch(e)) })
		one, err := r.followOne(ctx, own)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (r *reader) followOne(ctx context.Context, found root) (*delivery, error) {
	d := r.newDelivery(found.destination, found.entries[0].file)
	d.entries, d.neighbours = found.entries, d.undelivered
	if err := d.start(ctx); err != nil {
		return nil, err
	}
	return d, d.follow(ctx)
}

// undelivered returns what may have been applied by hand: the plain files in the root's folder, and any source in the repository.
func (d *delivery) undelivered(name string) []*manifest.Object {
	objects := manifest.Filter(d.walked(name), func(o *manifest.Object) bool {
		return strings.Contains(textOf(o), sourceGroup) && name != bootstrapName
	})
	t := d.entries[0].tree
	for _, file := range d.List(t, d.destination.Folder) {
		isNear := d.destination.Folder != t.Top || path.Dir(file) == t.Top
		if isNear && !d.reached[file] && !d.Workspace().Kustomized(file) {
			objects = append(objects, d.written(t, file)...)
		}
	}
	return objects
}

// branch returns the file or subfolder of the root's folder that an entry is in.
func (d *delivery) branch(e *entry) string {
	folder := d.destination.Folder
	first, _, _ := strings.Cut(strings.TrimPrefix(e.file, folder+"/"), "/")
	return path.Join(folder, first)
}

// rivals returns the branches that deliver an app or one of Karpenter's objects which another also does.
func (d *delivery) rivals() []string {
	first, rivals := map[reference]string{}, map[string]bool{}
	note := func(s *step, ref reference) {
		switch branch, other := d.branch(s.entry), first[ref]; {
		case len(s.entry.declaring) == 0:
		case other == "":
			first[ref] = branch
		case other != branch:
			rivals[branch], rivals[other] = true, true
		}
	}
	for _, s := range d.steps {
		if s.Object != nil {
			note(s, s.reference())
		}
		for _, o := range manifest.Filter(s.app.Objects, karpenter.IsAnyProvider) {
			note(s, reference{cluster: s.target, kind: o.Kind(), name: o.Name()})
		}
	}
	return slices.Sorted(maps.Keys(rivals))
}
