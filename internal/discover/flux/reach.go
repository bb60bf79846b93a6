package flux

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A reach is what the files of a path hold, as far as that shows without a build.
type reach struct {
	deliver.Reach
	// leads says that they declare further Kustomizations, and hasApps other apps that may have to do with Karpenter.
	leads, hasApps bool
}

func (r *reader) reachOf(t deliver.Tree, spec source.Spec) reach {
	key := deliver.Digest(append([]string{spec.Path, spec.Flux.Root, spec.Flux.Ignore}, spec.Flux.Components...)...)
	found, isKnown := r.reaches[key]
	if isKnown {
		return found
	}
	var files []string
	for _, name := range t.FluxResources(spec.Path, *spec.Flux) {
		if _, isFolder := t.Kustomization(name); isFolder {
			found.Reach = found.With(r.Reach(t, source.Spec{Path: name}))
		} else if source.IsManifestName(name) {
			files = append(files, name)
		}
	}
	found = r.describe(t, found.With(r.ReachOf(t, files...)))
	r.reaches[key] = found
	return found
}

func (r *reader) describe(t deliver.Tree, files deliver.Reach) reach {
	found := reach{Reach: files}
	for _, name := range files.Files {
		if !r.ReachOf(t, name).Declares {
			continue
		}
		for _, o := range r.written(t, name) {
			found.leads = found.leads || isKustomization(o) || isInstance(o)
			found.hasApps = found.hasApps || isForArgoCD(o) || isResourceSet(o) || o.Group() == helmGroup && r.mayMatter(o)
		}
	}
	return found
}

func isForArgoCD(o *manifest.Object) bool {
	return o.Group() == "argoproj.io" || o.Root.Get("metadata", "labels", "argocd.argoproj.io/secret-type") != nil
}

// mayDeliver reports whether a Kustomization's files hold or generate an object of one of some names.
func (d *delivery) mayDeliver(s *step, refs []reference) bool {
	for _, ref := range refs {
		key := ref.String()
		if _, isKnown := s.mayHold[key]; !isKnown && len(s.place.Files) > 0 {
			s.mayHold[key] = slices.ContainsFunc(s.place.Files, func(name string) bool { return d.mayHold(s, name, ref) })
		}
		if s.mayHold[key] && ref.cluster == s.target {
			return true
		}
	}
	return false
}

func (d *delivery) mayHold(s *step, file string, ref reference) bool {
	// A prefix or a suffix may be added to the name, and a variable may stand for any part of it.
	mayBecome := func(name string) bool { return name != "" && (strings.Contains(ref.name, name) || hasVariable(name)) }
	if kustomize.IsKustomization(file) {
		text, _ := s.place.tree.Read(file)
		if !strings.Contains(text, "Generator") {
			return false
		}
		generators := map[string]string{configMap: "configMapGenerator", secret: "secretGenerator"}
		entries := manifest.FromText(strings.TrimPrefix(text, "---")).Parsed().Root.Get(generators[ref.kind]).Items()
		return slices.ContainsFunc(entries, func(n *manifest.Node) bool { return mayBecome(n.Get("name").Text()) })
	}
	return slices.ContainsFunc(d.written(s.place.tree, file), func(o *manifest.Object) bool {
		return slices.ContainsFunc(object{Object: o, by: s}.references(), func(own reference) bool {
			return own.kind == ref.kind && mayBecome(own.name)
		})
	})
}

// beyond returns the files that the Kustomizations in some files lead to, as they are written, with those that these lead to.
// The repository is taken to be that of the files. Mentions is set if a path is not known.
func (r *reader) beyond(ctx context.Context, t deliver.Tree, files []string) deliver.Reach {
	var all deliver.Reach
	seen := map[string]bool{}
	files = slices.Clone(files)
	for i := 0; i < len(files); i++ {
		for _, dir := range r.pathsIn(t, files[i]) {
			all.Mentions = all.Mentions || hasVariable(dir) || deliver.IsNamedForKarpenter(dir)
			if !seen[dir] {
				seen[dir] = true
				next := r.at(ctx, files[i], dir)
				all, files = all.With(next), append(files, next.Files...)
			}
		}
	}
	return all
}

// pathsIn returns the paths of the Kustomizations that are written in a file.
func (r *reader) pathsIn(t deliver.Tree, file string) []string {
	if !r.ReachOf(t, file).Declares {
		return nil
	}
	var paths []string
	for _, o := range r.written(t, file) {
		dir := fromTop(cmp.Or(o.Root.At("spec.path"), o.Root.At("spec.sync.path")).Text())
		if isInstance(o) || isKustomization(o) && (dir != "." || o.Root.At("spec.sourceRef.name").Text() == bootstrapName) {
			paths = append(paths, dir)
		}
	}
	return paths
}

// at returns the working files of a path that is written in a file.
func (r *reader) at(ctx context.Context, file, dir string) deliver.Reach {
	t, err := r.Locate(ctx, deliver.Reference{Path: dir, From: file})
	if err != nil {
		return deliver.Reach{}
	}
	return r.reachOf(t, source.Spec{Path: t.Join(dir), Flux: &source.Flux{Root: t.Top}}).Reach
}
