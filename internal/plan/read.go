package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// Sources say where the manifests are.
type Sources struct {
	Paths   []string
	Options source.Options
	// Base is a folder, a file or a git ref, if there is one.
	Base string
	// Flags are the options that the user gave, which may name further placeholders.
	Flags config.Layer
	// Live is the file of the live export, which is no manifest even if it lies among them.
	Live    string
	Outside discover.Outside
}

// Manifests are the clusters as they are to be, and as they were.
type Manifests struct {
	// Named is false if the user gave no path.
	Named bool
	// Paths are those that the user gave, less those that only the base has.
	Paths    []string
	Clusters []cluster.Cluster
	// Base is nil without --base.
	Base *Base

	// unread are the findings on files that belong to no one cluster.
	unread finding.List
	// workloads are those that reach no cluster.
	workloads []fit.Workload
	// changed are the inputs that differ from the base's.
	changed []discover.Input
	// holdsOthers says that the base or the live export lies within the paths.
	holdsOthers bool
	ignores     discover.Ignores
	// outsideFlags are those that every command needs to find the same clusters.
	outsideFlags []string
}

// A Base is the manifests that the clusters received last.
type Base struct {
	// Clusters and their apps have the names that they would have now.
	Clusters []cluster.Cluster
	// Reading says what --base was taken for.
	Reading string
	// Empty are the paths at which it holds no Karpenter object.
	Empty []string
	// Gaps say which other files it lacks, and what was read in their place.
	Gaps finding.List

	unread  finding.List
	earlier discover.Earlier
	inputs  []discover.Input
	// labels rewrites a temporary folder to the name of its git ref.
	labels   *strings.Replacer
	declared config.Clusters
	// now gives the name that one of its files has now.
	now func(file string) string
}

// Read finds the clusters of the paths and of their base.
func Read(ctx context.Context, s Sources) (Manifests, error) {
	if len(s.Paths) == 0 {
		return Manifests{}, s.checkValuesUsed(nil)
	}
	workspace := source.Open(ctx, s.Paths, s.Options)
	m := Manifests{Named: true}
	var sides []cluster.Cluster
	options := s.Outside.Options(s.Flags, s.Base)
	var earlier *discover.Result
	var now func(string) string
	var before *source.Base
	if s.Base != "" {
		var err error
		if before, err = workspace.Before(ctx, s.Base); err != nil {
			return Manifests{}, fmt.Errorf("reading the base: %w", err)
		}
		defer before.Close()
		now = before.Counterpart
		if m.Base, earlier, err = readBase(ctx, before, workspace, s); err != nil {
			return Manifests{}, fmt.Errorf("reading the base: %w", err)
		}
		workspace, sides, options.Earlier = workspace.Remaining(ctx), m.Base.Clusters, m.Base.earlier
	}
	workspace, m.holdsOthers = workspace.Without(s.Base, s.Live, s.Outside.SecretsFile)
	m.Paths = workspace.Paths()
	found, err := discover.Clusters(ctx, workspace, options)
	if err != nil {
		return Manifests{}, err
	}
	if err := discover.FindWorkloads(ctx, &found, earlier, now); err != nil {
		return Manifests{}, err
	}
	if before != nil {
		found.AssignKubernetesEdits(discover.KubernetesEdits(before, workspace))
		found.AssignSelectionEdits(discover.SelectionEdits(before, workspace))
	}
	m.Clusters, m.unread, m.workloads = found.Clusters, found.Unread, found.Workloads
	m.ignores, m.outsideFlags = found.Ignores(m.Paths), s.Outside.Arguments
	if m.Base != nil {
		m.ignores = m.ignores.Since(m.Base.declared, m.Base.now)
		m.changed = changedInputs(m.Base.inputs, found.Inputs())
	}
	return m, s.checkValuesUsed(slices.Concat(sides, m.Clusters))
}

// checkValuesUsed asks for a chart on either side, since a change may add or remove it.
func (s Sources) checkValuesUsed(clusters []cluster.Cluster) error {
	if len(s.Options.Chart.ValueFiles)+len(s.Options.Chart.Set) == 0 {
		return nil
	}
	for _, c := range clusters {
		for _, app := range c.Apps {
			// Beside stdin a chart is no app of its own, and reading them has already checked this.
			if app.Kind == cluster.Chart || slices.Contains(app.Paths, source.Stdin) {
				return nil
			}
		}
	}
	return source.ErrNoChart
}

func readBase(ctx context.Context, before *source.Base, workspace *source.Workspace, s Sources) (*Base, *discover.Result, error) {
	found, err := discover.Clusters(ctx, before.Without(s.Outside.SecretsFile), s.Outside.Options(s.Flags, s.Base))
	if err != nil {
		return nil, nil, err
	}
	base := &Base{
		Clusters: found.Clusters, Reading: before.Reading, Gaps: before.Gaps,
		unread: found.Unread, labels: before.Labels(), declared: found.Declared, now: before.Counterpart,
		earlier: discover.EarlierOf(found, before.Counterpart),
	}
	for _, input := range found.Inputs() {
		input.File = before.Counterpart(input.File)
		if input.App != "" {
			input.App = before.Counterpart(input.App)
		}
		base.inputs = append(base.inputs, input)
	}
	for _, path := range workspace.Paths() {
		// Nothing can have been moved in from outside a whole repository.
		if !holdsKarpenter(before, path, base.Clusters) && !before.IsWhole(path) {
			base.Empty = append(base.Empty, path)
		}
	}
	for i := range base.Clusters {
		c := &base.Clusters[i]
		if c.Apps = c.Sources(); c.Destination.IsZero() || strings.Contains(c.Name, "/") && !c.Destination.IsNamed() {
			c.Name = before.Counterpart(c.Name)
		}
		if c.Destination.Folder != "" {
			c.Destination.Folder = before.Counterpart(c.Destination.Folder)
		}
		for j := range c.Apps {
			c.Apps[j].File = before.Counterpart(c.Apps[j].File)
		}
	}
	return base, &found, nil
}

func holdsKarpenter(before *source.Base, path string, clusters []cluster.Cluster) bool {
	holds := func(file string) bool { return before.Holds(path, file) }
	for _, c := range clusters {
		for _, app := range c.Sources() {
			if slices.ContainsFunc(app.Objects, karpenter.IsKarpenter) && (holds(app.File) || slices.ContainsFunc(app.Reads, holds)) {
				return true
			}
		}
	}
	return false
}

// restoreText shows what the user wrote in place of temporary folders.
func (m Manifests) restoreText(p *Plan) {
	if m.Base == nil {
		return
	}
	restore := func(texts ...*string) {
		for _, text := range texts {
			*text = m.Base.labels.Replace(*text)
		}
	}
	for i := range p.Findings {
		f := &p.Findings[i]
		restore(&f.File, &f.Message, &f.Fix, &f.Field, &f.Resource.Name)
	}
	for _, c := range p.Clusters {
		for i := range c.Pools {
			pool := &c.Pools[i]
			restore(&pool.Name, &pool.Pace.Text)
			for j := range pool.Reasons {
				restore(&pool.Reasons[j])
			}
			for j := range pool.Changes {
				change := &pool.Changes[j]
				restore(&change.Object, &change.Field, &change.Before, &change.After)
			}
		}
		for _, node := range c.Nodes {
			for j := range node.Reasons {
				restore(&node.Reasons[j])
			}
		}
	}
}
