// Package discover finds the clusters of a repository: the apps that each receives, and where its
// Karpenter version is set.
//
// Each finder turns one kind of source into apps. What a finder cannot evaluate becomes a finding,
// so that a clean result means that everything was read. Package cluster then sorts the apps.
package discover

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A Result is what a workspace holds.
type Result struct {
	*cluster.Repository
	// Manifests has Unmask, which every finding on these objects must pass through before it is shown.
	Manifests *Manifests
	// Installs says where the controller is installed, and with which values.
	Installs *Installs
	// Unread holds the findings on files that belong to no one cluster. Each cluster has its own too.
	Unread finding.List
	// Inputs reads what the objects may depend on, and no finder evaluates. Only a comparison needs it.
	Inputs func() []Input
	// Declared is what the repository's config.ClustersFile says, and Top the folder that its paths start at.
	Declared config.Clusters
	Top      string
}

// Options are what a search knows besides the files.
type Options struct {
	// Flags may name further placeholders.
	Flags config.Layer
	// Repos maps the URL of another repository to a folder that holds it.
	Repos map[string]string
	// ClusterSecrets are an export of Argo CD's cluster Secrets.
	ClusterSecrets []*manifest.Object
	// Base is the folder or git ref that the files are compared with, if any. Both sides get it.
	Base string
	// Earlier is set for the second side of a change.
	Earlier Earlier
}

// A search is what the finders share.
type search struct {
	workspace *source.Workspace
	manifests *Manifests
	vendored  vendored
	earlier   Earlier
	// named are the paths that the user gave, spelt as the workspace's files are.
	named []string
	// seen holds the files of kustomizations that have been searched for ConfigMaps.
	seen map[string]bool
	// overlayFolders hold the overlays of Karpenter's objects.
	overlayFolders []string
}

// A finder returns the apps of one kind of source.
type finder func(context.Context, search) ([]*cluster.App, error)

// finders are in the order in which their apps are listed.
func finders() []finder {
	return []finder{findKustomizations, findCharts, findFiles}
}

// Clusters reads a workspace. A problem in the files is a finding; an error means that the run itself broke.
func Clusters(ctx context.Context, w *source.Workspace, options Options) (Result, error) {
	if slices.Contains(w.Paths(), source.Stdin) || w.HasPipe() {
		return fromStream(ctx, w)
	}
	files, unread, err := w.Files()
	if err != nil {
		return Result{}, err
	}
	s := search{workspace: w, earlier: options.Earlier, seen: map[string]bool{}}
	if s.named, err = Named(w); err != nil {
		return Result{}, err
	}
	s.manifests = SortManifests(files, s.named, w.Kustomized, options.Flags)
	s.vendored = readVendored(w, files)
	var apps []*cluster.App
	for _, find := range finders() {
		found, err := find(ctx, s)
		if err != nil {
			return Result{}, err
		}
		apps = append(apps, found...)
	}
	unevaluated, patches := s.findUnevaluated(files)
	inputs := func() []Input { return slices.Concat(s.valueInputs(files, apps), patches, s.overriddenValues(apps)) }
	delivered, targets := s.placeAtLinks(slices.Clone(apps))
	delivered = s.setTargetsApart(s.earlier.withoutLeftOvers(delivered), targets)
	result := Result{Manifests: s.manifests, Installs: ReadFiles(files), Inputs: inputs}
	result.Unread = slices.Concat(unread, s.manifests.Unread, unevaluated, result.readDeclared(w))
	for _, f := range s.manifests.Plain {
		result.Unread.Add(BrokenOthers(f.Objects)...)
	}
	dirs := map[string]bool{}
	for _, f := range files {
		dirs[path.Dir(f.Path)] = true
	}
	result.Unread.Add(Unfinished(dirs)...)
	result.Repository = cluster.NewRepository(delivered, s.vendored.withPins(result.Installs.Pins()))
	return result, s.lendCRDs(ctx, result.Clusters, options.Flags)
}

// readDeclared reads the config.ClustersFile at the top of the repository, if there is one.
func (r *Result) readDeclared(w *source.Workspace) (findings finding.List) {
	if len(w.Paths()) == 0 {
		return nil
	}
	tree := w.Trees(path.Join(w.Paths()[0], config.ClustersFile))[0]
	r.Top = tree.Top
	file := path.Join(tree.Top, config.ClustersFile)
	if text, ok := tree.Read(file); ok {
		r.Declared, findings = config.ReadClusters(file, text)
	}
	return findings
}

// Named returns the paths that the user gave, spelt as the workspace's files are.
func Named(w *source.Workspace) ([]string, error) {
	var named []string
	for _, given := range w.Paths() {
		relative, _, err := source.Locate(given)
		if err != nil {
			return nil, err
		}
		named = append(named, filepath.ToSlash(relative))
	}
	return named, nil
}

// ReadFiles finds the controller's installs in some files.
func ReadFiles(files []source.File) *Installs {
	texts := make(map[string]string, len(files))
	for _, f := range files {
		texts[f.Path] = f.Text()
	}
	return Read(texts)
}

// fromStream takes all the paths for one app, since a stream has no place among the folders.
func fromStream(ctx context.Context, w *source.Workspace) (Result, error) {
	objects, findings, err := w.Objects(ctx)
	if err != nil {
		return Result{}, err
	}
	c := cluster.Cluster{Name: "stdin", Unread: findings}
	c.Apps = []cluster.App{{Name: "stdin", Kind: cluster.Files, Paths: w.Paths(), Objects: objects}}
	return Result{
		Repository: &cluster.Repository{Clusters: []cluster.Cluster{c}}, Manifests: &Manifests{}, Installs: Read(nil),
		Inputs: func() []Input { return nil },
	}, nil
}

// Unfinished finds the folders that a stopped migrate has left half-written. Their files may look
// sound, and still lack a setting that was on its way from one to another.
func Unfinished(dirs map[string]bool) finding.List {
	var findings finding.List
	for dir := range dirs {
		if journal.IsUnfinished(filepath.FromSlash(dir)) {
			findings.Add(finding.Unfinished(path.Join(dir, journal.Name)))
		}
	}
	return findings.Sorted()
}
