package flux

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// An entry is a plain file or a top-level kustomization, which something outside the repository may apply to start Flux off.
type entry struct {
	// file is the plain file or the kustomization's own, and dir the kustomization's folder.
	file, dir string
	tree      deliver.Tree
	// reads are all its files, and declaring those with a Kustomization or a FluxInstance.
	reads, declaring []string
}

func (e *entry) folder() string { return path.Dir(e.file) }

// isBootstrap reports whether it has what flux bootstrap writes.
func (e *entry) isBootstrap() bool {
	return slices.ContainsFunc(e.declaring, func(name string) bool { return path.Base(name) == "gotk-sync.yaml" })
}

// entries returns those that declare a Kustomization, in order of path.
func (r *reader) entries(files []source.File) []*entry {
	declares := map[string]bool{}
	var all []*entry
	for _, f := range files {
		if !strings.Contains(f.Text(), kustomizeGroup) && !strings.Contains(f.Text(), operatorGroup) || isTemplate(f.Path) {
			continue
		}
		t := r.Here(f.Path)
		declares[f.Path] = slices.ContainsFunc(r.written(t, f.Path), func(o *manifest.Object) bool { return isKustomization(o) || isInstance(o) })
		declares[f.Path] = declares[f.Path] || slices.ContainsFunc(brokenOf(parseFile(t, f.Path)), looksLikeKustomization)
		if declares[f.Path] && !r.Workspace().Kustomized(f.Path) {
			all = append(all, &entry{file: f.Path, tree: t, reads: []string{f.Path}, declaring: []string{f.Path}})
		}
	}
	for _, root := range r.Workspace().Kustomizations() {
		declaring := slices.DeleteFunc(slices.Clone(root.Reads), func(name string) bool { return !declares[name] })
		if len(declaring) > 0 {
			all = append(all, &entry{file: root.Path, dir: root.Dir, tree: r.Here(root.Path), reads: root.Reads, declaring: declaring})
		}
	}
	slices.SortFunc(all, func(a, b *entry) int { return strings.Compare(a.file, b.file) })
	return all
}

func isTemplate(name string) bool {
	chart, _, isBelow := strings.Cut("/"+name, "/templates/")
	return source.IsTemplateName(name) || isBelow && helm.Is(path.Join(".", chart))
}

// open returns the step that applies an entry, and its objects.
func (e *entry) open(ctx context.Context, d *delivery) (*step, []*manifest.Object, error) {
	s := &step{entry: e, isDone: true}
	s.app = &cluster.App{Name: e.file, Kind: cluster.Files, Position: finding.Position{File: e.file}, Paths: []string{e.file}}
	s.app.Destination = d.destination
	s.place.tree, s.place.Reach = e.tree, d.ReachOf(e.tree, e.reads...)
	if e.dir == "" {
		s.app.Reads = []string{e.file}
		return s, parseFile(e.tree, e.file), nil
	}
	s.app.Name, s.app.Kind, s.app.Paths = e.dir, cluster.Kustomization, []string{e.dir}
	s.place.spec = source.Spec{Path: e.dir, Flux: &source.Flux{Root: e.tree.Top}}
	objects, err := d.buildPlace(ctx, s, s.place.Reach)
	return s, objects, err
}

// syncedFolder returns the folder that a Kustomization keeps in sync, if that is how the entry itself gets to the cluster.
func (r *reader) syncedFolder(ctx context.Context, e *entry, o *manifest.Object) (folder string, ok bool) {
	isRoot := isInstance(o) || path.Base(o.Origin().File) == "gotk-sync.yaml"
	if isInstance(o) {
		_, o = synced(o)
	}
	if !isKustomization(o) {
		return "", false
	}
	dir := fromTop(o.Root.At("spec.path").Text())
	t, err := r.Locate(ctx, deliver.Reference{Path: dir, From: e.file})
	if err != nil || dir == "." && !isRoot && o.Root.At("spec.sourceRef.name").Text() != bootstrapName {
		return "", false
	}
	folder = t.Join(dir)
	return folder, t.Exists(folder) && (isRoot || slices.Contains(r.at(ctx, e.file, dir).Files, e.file))
}

// start applies the entries. Of one that a Kustomization of its own keeps in sync, that Kustomization delivers the objects.
func (d *delivery) start(ctx context.Context) error {
	for _, e := range d.entries {
		s, built, err := e.open(ctx, d)
		if err != nil {
			return err
		}
		var objects []object
		for _, o := range built {
			objects = append(objects, masked(object{Object: o, written: o, by: s}))
		}
		d.noteBroken(ctx, s, built)
		inputs := inputsOf(built)
		i := slices.IndexFunc(inputs, func(o *manifest.Object) bool { return d.deliversEntry(ctx, e, o) })
		if i < 0 {
			d.steps = append(d.steps, s)
			d.take(s, objects)
			continue
		}
		for j, o := range inputs {
			if j == i || o.Group() == sourceGroup {
				d.add(object{Object: o, written: o, by: s})
			}
		}
	}
	return nil
}

func (r *reader) deliversEntry(ctx context.Context, e *entry, o *manifest.Object) bool {
	folder, ok := r.syncedFolder(ctx, e, o)
	return ok && slices.Contains(r.reachOf(e.tree, source.Spec{Path: folder, Flux: &source.Flux{Root: e.tree.Top}}).Files, e.file)
}
