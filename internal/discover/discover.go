// Package discover finds the clusters of a repository: the apps that each receives, and where its
// Karpenter version is set.
//
// The readers of the delivery tools come first, and claim the files that their apps read. The finders then turn
// what is left into apps. What cannot be evaluated becomes a finding, so that a clean result means that
// everything was read. Package cluster then sorts the apps.
package discover

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/discover/tfapps"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A Result is what a workspace holds.
type Result struct {
	*cluster.Repository
	// Manifests are the files that no app reads.
	Manifests *Manifests
	// Installs says where the controller is installed, and with which values.
	Installs *Installs
	// Unread holds the findings on files that belong to no one cluster. Each cluster has its own too.
	Unread finding.List
	// Declared is the repository's own list of clusters and accepted findings, and Top the folder at which its paths start.
	Declared config.Clusters
	Top      string
	// Access holds the IAM roles and policies that may be a controller's.
	Access []cluster.Access
	// Inputs reads what the objects may depend on, and no finder evaluates. Only a comparison needs it.
	Inputs func() []Input

	// Workloads are those that reach no cluster. FindWorkloads fills them in.
	Workloads []fit.Workload

	pods *podSearch
	// declarers holds what delivers each file of Applications. declaring says for each file with apps or cluster
	// Secrets whether a kustomization lists it.
	declarers map[string]declarer
	declaring map[string]bool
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

// A search is what the readers and finders share.
type search struct {
	workspace *source.Workspace
	options   Options
	builder   *deliver.Builder
	// files mention Karpenter, and declaring hold the apps of Argo CD or Flux.
	files, declaring []source.File
	// claimed holds the files that a delivery tool reads, and starts the builds that were searched for Applications, by their files.
	claimed map[string]bool
	starts  map[string]start

	// otherObjects holds what a kustomization builds besides its app's objects, among which a HelmRelease may find its values.
	otherObjects map[*cluster.App][]*manifest.Object

	terraform tfapps.Found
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

// Clusters reads a workspace. A problem in the files is a finding; an error means that the run itself broke.
func Clusters(ctx context.Context, w *source.Workspace, options Options) (Result, error) {
	if slices.Contains(w.Paths(), source.Stdin) || w.HasPipe() {
		return fromStream(ctx, w)
	}
	w, _ = w.Without(slices.Collect(maps.Values(options.Repos))...)
	files, unread, err := w.Files()
	if err != nil {
		return Result{}, err
	}
	declaring, planes := splitDeclarations(w.Declarations())
	s := search{
		workspace: w, options: options, files: files, declaring: declaring, earlier: options.Earlier,
		builder: deliver.New(w, deliver.Options{Repos: options.Repos, Base: options.Base, Had: options.Earlier.declared}),
		claimed: map[string]bool{}, starts: map[string]start{}, seen: map[string]bool{}, otherObjects: map[*cluster.App][]*manifest.Object{},
	}
	defer s.builder.Close()
	if s.named, err = Named(w); err != nil {
		return Result{}, err
	}
	if s.terraform, err = tfapps.Apps(ctx, s.builder, s.named); err != nil {
		return Result{}, err
	}
	delivered, err := s.findDelivered(ctx)
	if err != nil {
		return Result{}, err
	}
	isRead := func(name string) bool { return s.claimed[name] || w.Kustomized(name) || terraform.Is(name) }
	s.manifests = SortManifests(files, s.named, isRead, options.Flags)
	s.vendored = readVendored(w, files)
	s.addConfigMapsOf(delivered)
	left, err := s.findLeft(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Manifests: s.manifests, Installs: ReadFiles(files), declarers: s.declarers(delivered), declaring: s.listed()}
	result.Inputs = func() []Input {
		return slices.Concat(s.valueInputs(left), s.overriddenValues(left), s.substitutedValues(left), s.switchedBlocks())
	}
	placed, targets := s.placeAtLinks(slices.Clone(left))
	apps := slices.Concat(delivered, s.setTargetsApart(s.earlier.withoutLeftOvers(placed), targets))
	declared, tree, faults := s.readDeclared()
	result.Declared, result.Top = declared, tree.Top
	if apps, err = s.applyDeclared(ctx, apps, declared.Clusters, tree); err != nil {
		return Result{}, err
	}
	apps = append(apps, s.brokenStarts()...)
	result.Unread = slices.Concat(unread, faults, s.builder.PastLimit(), s.manifests.Unread, s.findUnevaluated(apps), s.otherUnread())
	s.builder.NameRevisions(apps)
	pins := slices.Concat(s.vendored.withPins(s.terraform.WithoutGuesses(result.Installs.Pins())), takeUnplacedPins(apps))
	apps, unplaced := s.finish(apps)
	result.Unread = slices.Concat(result.Unread, s.terraform.Unread, unplaced, s.brokenApplications())
	result.Repository = cluster.NewRepository(apps, pins, declared.Clusters...)
	result.AssignControlPlanes(slices.Concat(s.terraform.ControlPlanes(), controlPlanesIn(w, planes)))
	result.Unread.Add(s.unmatchedEntries(result, tree)...)
	result.Access = slices.Concat(s.terraform.Access, s.findPolicies())
	result.AssignAccess(result.Access)
	result.pods = &podSearch{search: s, clusters: slices.Clone(result.Clusters)}
	return result, s.lendCRDs(ctx, result.Clusters, options.Flags)
}

// findLeft returns the apps that no delivery tool has claimed.
func (s search) findLeft(ctx context.Context) ([]*cluster.App, error) {
	kustomizations, err := s.findKustomizations(ctx)
	if err != nil {
		return nil, err
	}
	files := s.findFiles()
	releases, err := s.findReleases(ctx, slices.Concat(kustomizations, files))
	if err != nil {
		return nil, err
	}
	charts, err := s.findCharts(ctx)
	return slices.Concat(kustomizations, charts, files, releases), err
}

// addConfigMapsOf finds the manifests in the ConfigMaps that some apps deliver, where they are written, since that has their lines.
func (s search) addConfigMapsOf(apps []*cluster.App) {
	for _, app := range apps {
		for _, o := range app.Objects {
			if name := o.Origin().File; len(source.ManifestValues(o)) > 0 && !s.seen[name] {
				if written := s.objectAt(o.Origin()); written != nil {
					s.seen[name] = true
					s.manifests.AddBlocks(slices.DeleteFunc(source.InConfigMap(written), func(b *source.Block) bool { return b.File == nil }))
				}
			}
		}
	}
}

// otherUnread finds the broken documents among the plain files, and the folders that a migration has left half-written.
func (s search) otherUnread() finding.List {
	var findings finding.List
	for _, f := range s.manifests.Plain {
		findings.Add(BrokenOthers(f.Objects)...)
	}
	dirs := map[string]bool{}
	for _, f := range s.files {
		dirs[path.Dir(f.Path)] = true
	}
	return append(findings, Unfinished(dirs)...)
}

// takeUnplacedPins takes the versions from the ApplicationSets whose clusters are not known. They count as those found in text do.
func takeUnplacedPins(apps []*cluster.App) []cluster.Pin {
	var pins []cluster.Pin
	for _, app := range apps {
		if app.Kind == cluster.ApplicationSet {
			pins, app.Pins = append(pins, app.Pins...), nil
		}
	}
	return pins
}

// finish drops the apps that only lead to others. It returns apart the findings of those whose cluster is not known.
func (s search) finish(apps []*cluster.App) (kept []*cluster.App, unplaced finding.List) {
	for _, app := range apps {
		withoutDeclarations(app)
		_, isStart := s.starts[app.File]
		switch isEmpty := len(app.Objects)+len(app.Installations)+len(app.Pins) == 0; {
		case isEmpty && app.Destination.IsZero() && (app.IsDeclared() || isStart && len(app.Reads) == 0):
			unplaced.Add(app.Unread...)
		case !app.IsEmpty() || !app.IsDeclared() && app.Kind != cluster.Files && !isStart:
			kept = append(kept, app)
		}
	}
	return kept, unplaced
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
		Inputs: func() []Input { return nil }, pods: &podSearch{clusters: []cluster.Cluster{c}, stream: objects},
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
