package argo

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/appset"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// expand returns an ApplicationSet's Applications and, if some are missing that may have to do with Karpenter, an app that says why.
func (r *reader) expand(git *repository, set declared) ([]*manifest.Object, []*cluster.App) {
	expansion := appset.Expand(set.Object, appset.Environment{
		Repository: git, Clusters: r.clusters, ClustersKnown: r.clustersKnown, NewGlobbing: r.hasNewGlobbing(set.from),
	})
	if len(expansion.Gaps) == 0 {
		return expansion.Applications, nil
	}
	app := &cluster.App{Name: set.Name(), Kind: cluster.ApplicationSet, Position: set.Origin()}
	sketch := appset.Sketch(set.Object)
	reach, basis := r.guessReach(set, sketch)
	// Without the Secrets, in-cluster is only a guess, and lacks the labels and annotations that the template asks for.
	if slices.ContainsFunc(expansion.Gaps, func(gap appset.Gap) bool { return gap.NeedsClusters }) &&
		clusterMetadata.MatchString(deliver.Text(set.Root.Get("spec"))) {
		expansion.Applications = slices.DeleteFunc(expansion.Applications, hasUnknownPlace)
		expansion.Gaps = slices.DeleteFunc(expansion.Gaps, func(gap appset.Gap) bool { return gap.IsBroken && !gap.IsLimit })
	}
	if len(expansion.Applications) == 0 {
		app.Pins = pinsOf(sketch)
	}
	// One finding is enough for the generators that lack the same.
	isSame := func(a, b appset.Gap) bool { return a.Cause == b.Cause || a.IsBroken && b.IsBroken }
	for _, gap := range slices.CompactFunc(expansion.Gaps, isSame) {
		at := gap.Position
		if at.Line == 0 {
			at = app.Position
		}
		switch {
		case gap.IsLimit:
			app.Unread.Add(finding.LimitExceeded.New(fmt.Sprintf("%s was not expanded, because %s.", deliver.Subject(app), gap.Cause),
				"Make its generators narrower, or its template smaller.").At(at))
		case !reach.Matters():
		case gap.IsBroken && reach.Defines:
			app.Unread.Add(finding.BuildFailed.New(fmt.Sprintf("Argo CD cannot expand the ApplicationSet %s, because %s.", app.Name, gap.Cause),
				"Correct it until argocd appset generate succeeds.").At(at))
		case gap.NeedsClusters:
			deliver.NotRead(app, at, gap.Cause, "Export them with kubectl get secrets -n argocd -l argocd.argoproj.io/secret-type=cluster "+
				"-o yaml, and name the file with --cluster-secrets. Their config can be left out.", deliver.Digest(basis, r.inTerraform(set)))
		default:
			deliver.NotRead(app, at, gap.Cause,
				"Name the clusters and their sources in .karpenter-render.yaml, or use --repo for another repository.", basis)
		}
	}
	return expansion.Applications, []*cluster.App{app}
}

// pinsOf gives the release of Karpenter's chart that an ApplicationSet installs on all its clusters, whichever those are.
func pinsOf(sketch *manifest.Object) []cluster.Pin {
	var pins []cluster.Pin
	for _, written := range sourcesOf(sketch) {
		pin, ok := cluster.ReadPin(written.Get("targetRevision"), string(cluster.ApplicationSet))
		if ok && path.Base(written.Get("chart").Text()) == "karpenter" {
			pins = append(pins, pin)
		}
	}
	return pins
}

var (
	clusterMetadata = regexp.MustCompile(`metadata\W{1,3}(labels|annotations)`)
	unfilled        = regexp.MustCompile(`\{\{|<no value>`)
)

// hasUnknownPlace reports whether a parameter is missing from the name of a repository, a folder or a file that an Application needs.
func hasUnknownPlace(o *manifest.Object) bool {
	return slices.ContainsFunc(sourcesOf(o), func(written *manifest.Node) bool {
		var names []*manifest.Node
		if written.At("helm.ignoreMissingValueFiles").Text() != "true" {
			names = slices.Clone(written.At("helm.valueFiles").Items())
		}
		if written.Get("path").Text() != "" {
			names = append(names, written.Get("repoURL"), written.Get("targetRevision"), written.Get("path"))
		}
		return slices.ContainsFunc(names, func(n *manifest.Node) bool { return unfilled.MatchString(n.Text()) })
	})
}

var newGlobbing = regexp.MustCompile(`(?i)enable[._]new[._]git[._]file[._]globbing\W+(value\W+)?true`)

// hasNewGlobbing looks for the controller's setting in the files that configure Argo CD.
func (r *reader) hasNewGlobbing(from string) bool {
	r.globbing.Do(func() {
		tree := r.Here(from)
		r.isNewGlobbing = slices.ContainsFunc(r.List(tree, tree.Top), func(name string) bool {
			if !strings.Contains(tree.Relative(name), "argo") || !source.IsManifestName(name) && path.Ext(name) != ".tf" {
				return false
			}
			text, _ := tree.Read(name)
			return strings.Contains(strings.ToLower(text), "globbing") && newGlobbing.MatchString(text)
		})
	})
	return r.isNewGlobbing
}

var (
	tag = regexp.MustCompile(`(\{\{.*?\}\})+`)
	// leadingTag is a folder that may be empty or deep, such as a repository's base path.
	leadingTag = regexp.MustCompile(`^(\{\{.*?\}\})+/?`)
)

// guessReach finds the files that an ApplicationSet's template may lead to, with each tag taken for any name.
func (r *reader) guessReach(set declared, sketch *manifest.Object) (reach deliver.Reach, basis string) {
	tree := r.Here(set.from)
	var patterns []string
	for _, n := range set.Root.At("spec.generators").Walk() {
		if n.Key == "path" && n.Kind == manifest.String {
			patterns = append(patterns, n.Value, path.Join(n.Value, "**"))
		}
	}
	for _, written := range sourcesOf(sketch) {
		folder := written.Get("path").Text()
		patterns = append(patterns, globOf(folder, "**"))
		for _, file := range written.At("helm.valueFiles").Items() {
			name := file.Text()
			if ref, rest, _ := strings.Cut(name, "/"); ref == "" || strings.HasPrefix(ref, "$") {
				patterns = append(patterns, globOf(rest, ""))
			} else {
				patterns = append(patterns, globOf(path.Join(folder, name), ""))
			}
		}
	}
	var files []string
	for _, name := range r.List(tree, tree.Top) {
		matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, tree.Relative(name)) }
		if (source.IsManifestName(name) || source.IsTemplateName(name)) && slices.ContainsFunc(patterns, matches) {
			files = append(files, name)
		}
	}
	// What the kustomizations among them include decides too.
	for _, name := range files {
		if root, ok := tree.Kustomization(path.Dir(name)); ok && root.Path == name {
			files = append(files, root.Reads...)
		}
	}
	// Values that only select Karpenter's nodes make no app ours.
	text := deliver.Text(set.Root.Get("spec"))
	reach = r.ReachOf(tree, files...)
	reach.Mentions = reach.Defines || deliver.IsNamedForKarpenter(set.Name()) || deliver.ReachOfText(text).Defines ||
		namesKarpenter(set.Root.Get("spec"))
	return reach, r.Basis(tree, files, text)
}

// namesKarpenter finds a chart, a path or a parameter that is named after Karpenter.
func namesKarpenter(spec *manifest.Node) bool {
	for keys, n := range spec.Walk() {
		isValues := slices.Contains(keys, "helm") && (slices.Contains(keys, "values") || slices.Contains(keys, "valuesObject"))
		if !isValues && deliver.IsNamedForKarpenter(n.Value) {
			return true
		}
	}
	return false
}

// globOf gives a pattern that matches nothing for a name which is all tags, since that would match every file.
func globOf(name, below string) string {
	if strings.Trim(tag.ReplaceAllString(name, ""), "/.") == "" {
		return ""
	}
	return path.Join(tag.ReplaceAllString(leadingTag.ReplaceAllString(name, "**/"), "*"), below)
}

// A repository lets the git generator of one ApplicationSet read.
type repository struct {
	ctx    context.Context
	reader *reader
	from   string
	trees  map[[2]string]deliver.Tree
}

// names gives the repositories that the generators have read.
func (g *repository) names() []string {
	var names []string
	for _, tree := range g.trees {
		names = append(names, tree.Repository)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (g *repository) Files(url, revision, below string) ([]string, error) {
	key := [2]string{url, revision}
	tree, isKnown := g.trees[key]
	if !isKnown {
		// A cluster's own folder may not exist.
		first, _, _ := strings.Cut(below, "/")
		var err error
		for _, expected := range []string{below, first} {
			if tree, err = g.reader.Locate(g.ctx, deliver.Reference{URL: url, Revision: revision, Path: expected, From: g.from}); err == nil {
				break
			}
		}
		if err != nil {
			return nil, err
		}
		g.trees[key] = tree
	}
	var names []string
	for _, name := range g.reader.List(tree, tree.Join(below)) {
		names = append(names, tree.Relative(name))
	}
	return names, nil
}

// Directories leaves out the empty ones, as git does.
func (g *repository) Directories(url, revision, below string) ([]string, error) {
	files, err := g.Files(url, revision, below)
	var folders []string
	seen := map[string]bool{".": true}
	for _, name := range files {
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			folders, seen[dir] = append(folders, dir), true
		}
	}
	slices.Sort(folders)
	return folders, err
}

func (g *repository) Read(url, revision, name string) (text, file string, err error) {
	tree := g.trees[[2]string{url, revision}]
	file, _ = tree.Path(name)
	text, ok := tree.Read(file)
	if !ok {
		return "", file, fmt.Errorf("the file %s cannot be read", name)
	}
	return text, file, nil
}
