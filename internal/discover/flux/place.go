package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A place is the folder that a Kustomization builds.
type place struct {
	// repository is the source that it was found with. That is zero if nothing defines one.
	repository object
	isLocated  bool
	tree       deliver.Tree
	spec       source.Spec
	reach
	// unavailable is set if the files are not on this machine, and malformed if Flux would refuse the spec.
	unavailable *deliver.Unavailable
	malformed   error
}

// A reach is what the files of a path hold, as far as that shows without a build.
type reach struct {
	deliver.Reach
	// leads says that they declare further Kustomizations, and hasApps other apps that may have to do with Karpenter.
	leads, hasApps bool
}

// locate finds a Kustomization's files, and again once its source has arrived.
func (d *delivery) locate(ctx context.Context, s *step) {
	ref := s.refer(s.spec().Get("sourceRef"))
	repository, isDelivered := d.delivered(ref)
	if s.place.isLocated && (!isDelivered || repository.Object == s.place.repository.Object) {
		return
	}
	repository, _ = d.find(ref)
	p := place{repository: repository, isLocated: true}
	settings := source.Flux{}
	settings.FluxEdits, p.malformed = source.ReadFluxEdits(s.spec())
	dir := fromTop(s.spec().Get("path").Text())
	p.tree, p.spec.Path, p.unavailable = d.open(ctx, ref, repository, dir)
	if repository.Object != nil {
		settings.Ignore = repository.spec().Get("ignore").Text()
	}
	if p.unavailable == nil {
		settings.Root = p.tree.Top
		p.spec.Flux = &settings
		p.reach = d.reachOf(p.tree, p.spec)
	}
	for _, name := range p.Files {
		// The files of another revision stand for the working ones, which are therefore no root.
		d.reached[name], d.reached[path.Join(d.Here(d.from).Top, p.tree.Relative(name))] = true, true
	}
	s.place, s.mayHold = p, map[string]bool{}
}

// open returns the tree that has a path of a source, and the path as files are spelt.
func (d *delivery) open(ctx context.Context, ref reference, repository object, name string) (deliver.Tree, string, *deliver.Unavailable) {
	if hasVariable(name) {
		return deliver.Tree{}, "", &deliver.Unavailable{Cause: fmt.Sprintf("its path %s has a variable that is not known", name), Fix: deliver.Supply}
	}
	if repository.Object != nil {
		for _, include := range repository.spec().Get("include").Items() {
			from := repository.refer(include.Get("repository"))
			from.kind = gitRepository
			if below, ok := strings.CutPrefix(name+"/", fromTop(cmp.Or(include.Get("toPath").Text(), from.name))+"/"); ok {
				included, _ := d.find(from)
				return d.openOwn(ctx, from, included, fromTop(path.Join(include.Get("fromPath").Text(), below)))
			}
		}
	}
	return d.openOwn(ctx, ref, repository, name)
}

// nowhere is a path that no repository has. With it, only a URL's match with a remote or with --repo locates a source.
const nowhere = ".git/no such path"

func (d *delivery) openOwn(ctx context.Context, ref reference, repository object, name string) (deliver.Tree, string, *deliver.Unavailable) {
	want := deliver.Reference{Path: name, From: d.from}
	if repository.Object != nil && ref.kind == gitRepository {
		want.URL, want.Revision = repository.spec().Get("url").Text(), revisionOf(repository).Spelt()
	}
	isBootstrap := ref.kind == gitRepository && ref.name == bootstrapName
	// Every repository has a top folder, so that its presence here says nothing.
	if name == "." && !isBootstrap && want.URL != "" && !d.startsFrom(want.URL) || deliver.IsUpstreamGit(want.URL) {
		want.Path = nowhere
	}
	tree, err := d.Locate(ctx, want)
	if unavailable, ok := errors.AsType[*deliver.Unavailable](err); ok {
		return tree, "", &deliver.Unavailable{Cause: strings.Replace(unavailable.Cause, nowhere, "its source", 1), Fix: unavailable.Fix}
	}
	full := path.Join(tree.Top, name)
	if want.URL == "" && !isBootstrap && (!tree.Exists(full) || name == "." && ref.kind != gitRepository) {
		return tree, "", &deliver.Unavailable{Cause: fmt.Sprintf("its source, the %s, is not in this repository", ref), Fix: deliver.Supply}
	}
	return tree, full, nil
}

// startsFrom reports whether a URL is that of a source which is written beside the root's own Kustomizations, and is the only one.
func (d *delivery) startsFrom(url string) bool {
	isFound := false
	for key, objects := range d.objects {
		for _, o := range objects {
			switch isSame := o.spec().Get("url").Text() == url; {
			case key.kind != gitRepository:
			case key.name == bootstrapName:
				return isSame
			case isSame && o.by.Object == nil:
				isFound = true
			}
		}
	}
	return isFound
}

// revisionOf follows source-controller's order of precedence.
func revisionOf(repository object) *manifest.Node {
	for _, field := range []string{"commit", "name", "semver", "tag", "branch"} {
		if n := repository.spec().Get("ref", field); n.Text() != "" {
			return n
		}
	}
	return nil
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
			found.hasApps = found.hasApps || isForArgoCD(o) || o.Group() == helmGroup && r.mayMatter(o)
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
		own := object{Object: o, by: s}.reference()
		return own.kind == ref.kind && mayBecome(own.name)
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
	return r.reachOf(t, source.Spec{Path: path.Join(t.Top, dir), Flux: &source.Flux{Root: t.Top}}).Reach
}
