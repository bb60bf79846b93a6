// Package appset expands an Argo CD ApplicationSet into its Applications, as Argo CD's controller does.
//
// Each top-level generator gives sets of parameters, and its selector filters them. Its own template is laid over
// spec.template, the result is rendered string by string with each set, and templatePatch follows.
//
// The package reads no file itself. An ApplicationSet may come from an untrusted pull request, so all work is bounded.
package appset

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// MaxApplications is the most that one ApplicationSet may expand to.
const MaxApplications = 10_000

// A Repository gives the git generator its input. Names are slash paths from the top of the repository.
// below is the folder that every match lies under, or "" for the top. A listing may hold other names too.
type Repository interface {
	Directories(repoURL, revision, below string) ([]string, error)
	Files(repoURL, revision, below string) ([]string, error)
	// Read also returns the name by which findings refer to the file.
	Read(repoURL, revision, name string) (text, file string, err error)
}

// An Environment is what generators read.
type Environment struct {
	Repository Repository
	Clusters   []Cluster
	// ClustersKnown says that Clusters lists every cluster Secret.
	ClustersKnown bool
	// NewGlobbing is the controller's setting applicationsetcontroller.enable.new.git.file.globbing.
	NewGlobbing bool
}

// An Expansion is what an ApplicationSet generates.
type Expansion struct {
	// Applications are those that could be worked out, even where another one's error makes Argo CD refuse them all.
	Applications []*manifest.Object
	// Reads are the files that git generators took parameters from.
	Reads []string
	Gaps  []Gap
}

// A Gap is a reason why Applications are missing from an Expansion.
type Gap struct {
	finding.Position
	// Cause is a clause that can follow "because".
	Cause string
	// IsBroken says that Argo CD refuses the ApplicationSet too.
	IsBroken bool
	// NeedsClusters says that Argo CD's cluster Secrets would close the gap.
	NeedsClusters bool
	// IsLimit says that the ApplicationSet is too large to expand. The Expansion then has no Applications.
	IsLimit bool
}

// An expander holds the state of one expansion.
type expander struct {
	set      *manifest.Object
	env      Environment
	budget   *budget
	renderer *renderer
	clusters *clusterIndex
	git      gitCache

	applications []*manifest.Object
	names        map[string]bool
	reads        map[string]bool
	gaps         []Gap
	reported     map[Gap]bool
	// failures also counts the gaps that were repeats.
	failures int
}

// Expand returns the Applications of an ApplicationSet, in the order of its generators.
func Expand(set *manifest.Object, env Environment) Expansion {
	spec := set.Parsed().Root.Get("spec")
	x := &expander{set: set, env: env, budget: &budget{}, git: newGitCache(),
		names: map[string]bool{}, reads: map[string]bool{}, reported: map[Gap]bool{}}
	x.renderer = newRenderer(spec, x.budget)
	if !spec.Get("generators").Is(manifest.List) || !spec.Get("template").Is(manifest.Map) {
		x.broken(spec, "it needs a list in spec.generators and a map in spec.template")
		return Expansion{Gaps: x.gaps}
	}
	for _, generator := range spec.Get("generators").Items() {
		for _, kind := range x.kinds(generator) {
			sets := x.filter(generator.Get("selector"), x.generate(kind, 0))
			x.render(overlay(kind.Get("template"), spec.Get("template")), sets)
		}
		if x.budget.exceeded != nil {
			x.applications = nil
			x.gaps = append(x.gaps, Gap{Position: x.position(generator), Cause: x.budget.exceeded.Error(), IsLimit: true})
			break
		}
	}
	return Expansion{Applications: x.applications, Reads: slices.Sorted(maps.Keys(x.reads)), Gaps: x.gaps}
}

// render adds an Application for each set. A fault in the template is reported for the first set that meets it.
func (x *expander) render(template *manifest.Node, sets []parameters) {
	if len(x.applications)+len(sets) > MaxApplications {
		x.budget.exceed(errTooManyApplications)
	}
	blank := newApplication(template)
	failed := false
	for _, p := range sets {
		if x.budget.exceeded != nil {
			return
		}
		root, err := x.application(blank, p)
		if err == nil {
			x.add(root)
		} else if !failed {
			failed = true
			x.cannotRender(err, p)
		}
	}
}

func (x *expander) application(blank *manifest.Node, p parameters) (*manifest.Node, error) {
	root, err := x.renderer.tree(blank, p)
	if err != nil {
		return nil, err
	}
	if patch := x.set.Root.At("spec.templatePatch"); patch.Exists() {
		if root, err = x.patch(root, patch, p); err != nil {
			return nil, err
		}
	}
	setNamespace(root, x.set)
	return root, nil
}

func (x *expander) add(root *manifest.Node) {
	app := &manifest.Object{Root: root, Position: x.set.Position, Tree: x.set.Tree}
	if x.names[app.Name()] {
		x.broken(x.set.Root.At("spec.template.metadata.name"), "it generates more than one Application named %q", app.Name())
		return
	}
	x.names[app.Name()] = true
	x.applications = append(x.applications, app)
}

func (x *expander) position(n *manifest.Node) finding.Position {
	if n == nil || n.File == "" && n.Line == 0 {
		return x.set.Position
	}
	return n.Position
}

func (x *expander) report(gap Gap) {
	x.failures++
	// Past a limit, every step fails for that one reason.
	if !x.reported[gap] && x.budget.spend(len(gap.Cause)) {
		x.reported[gap] = true
		x.gaps = append(x.gaps, gap)
	}
}

func (x *expander) broken(at *manifest.Node, format string, args ...any) {
	x.report(Gap{Position: x.position(at), Cause: fmt.Sprintf(format, args...), IsBroken: true})
}

func (x *expander) unknown(at *manifest.Node, format string, args ...any) {
	x.report(Gap{Position: x.position(at), Cause: fmt.Sprintf(format, args...)})
}

func (x *expander) cannotRender(err error, p parameters) {
	var failed renderError
	errors.As(err, &failed)
	if p.subject == "" {
		x.broken(failed.node, "a template cannot be rendered: %v", err)
		return
	}
	x.broken(failed.node, "a template cannot be rendered for %s: %v", p.subject, err)
}
