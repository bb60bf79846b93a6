package flux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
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
		return deliver.Tree{}, "", unavailable("its path %s has a variable that is not known", name)
	}
	if repository.Object != nil && ref.kind == externalArtifact {
		from, copied, ok := copiedFrom(repository, ref.name, name)
		if !ok {
			return deliver.Tree{}, "", unavailable("the %s is not a copy of one folder", ref.String())
		}
		ref, name = from, copied
		repository, _ = d.find(ref)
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

func unavailable(cause, subject string) *deliver.Unavailable {
	return &deliver.Unavailable{Cause: fmt.Sprintf(cause, subject), Fix: deliver.Supply}
}

// nowhere is a path that no repository has. With it, only a URL's match with a remote or with --repo locates a source.
const nowhere = ".git/no such path"

func (d *delivery) openOwn(ctx context.Context, ref reference, from object, name string) (deliver.Tree, string, *deliver.Unavailable) {
	want := deliver.Reference{Path: name, From: d.from}
	if from.Object != nil && ref.kind == gitRepository {
		want.URL, want.Revision = from.spec().Get("url").Text(), revisionOf(from).Spelt()
	}
	isBootstrap := ref.kind == gitRepository && ref.name == bootstrapName
	// Every repository has a top folder, so that its presence here says nothing.
	if name == "." && !isBootstrap && want.URL != "" && !d.startsFrom(want.URL) || deliver.IsUpstreamGit(want.URL) {
		want.Path = nowhere
	}
	tree, err := d.Locate(ctx, want)
	if why, ok := errors.AsType[*deliver.Unavailable](err); ok {
		return tree, "", &deliver.Unavailable{Cause: strings.Replace(why.Cause, nowhere, "its source", 1), Fix: why.Fix}
	}
	full := tree.Join(name)
	if want.URL == "" && !isBootstrap && (!tree.Exists(full) || name == "." && ref.kind != gitRepository) {
		return tree, "", unavailable("its source, the %s, is not in this repository", ref.String())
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
