package argo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/karpenter-render/karpenter-render/internal/argocd"
	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// install renders a source's chart. One from a registry has no tree and no folder.
func (a application) install(ctx context.Context, written *manifest.Node, tree deliver.Tree, dir string) ([]*manifest.Object, error) {
	settings, _ := argocd.ReadSource(written, tree.Top, dir, a.environment(written)) // buildSource reports them for a local chart
	r := deliver.Release{Position: a.at(written), Source: string(cluster.Application), Tree: tree, Dir: dir, Helm: *settings.Spec.Helm}
	if dir == "" {
		r.Repository, r.Version = written.Get("repoURL").Text(), written.Get("targetRevision")
		if r.Chart = cmp.Or(written.Get("chart").Text(), written.Get("path").Text()); r.Chart == "." {
			r.Chart = ""
		}
	}
	gaps := a.addValues(ctx, &r, written, settings, tree, dir)
	if dir == "" || len(gaps) == 0 {
		if slices.ContainsFunc(gaps, isError) && deliver.IsNamedForKarpenter(cmp.Or(r.Chart, r.Repository)) {
			a.app.Unread.Add(gaps[slices.IndexFunc(gaps, isError)])
		}
		return a.Install(ctx, a.app, r)
	}
	// Without all its values, a chart would give objects that the cluster does not get.
	values := r.AllValues()
	reach := a.Reach(tree, source.Spec{Path: dir, Helm: &r.Helm}).With(deliver.ReachOfText(deliver.Text(values)))
	r.IsPartial = true
	a.InstallDependencies(a.app, r, values, nil)
	if gap := gaps[0]; reach.Defines || reach.Declares || a.Had(a.app) {
		texts := []string{deliver.Text(written), deliver.Text(values)}
		for _, other := range gaps {
			texts = append(texts, other.Basis)
		}
		gap.Basis = a.Basis(tree, reach.Files, texts...)
		if !reach.Defines && !a.Had(a.app) {
			gap.Code, gap.Severity = finding.NotRead, finding.Warning
		}
		a.Claim(a.app, tree, reach)
		a.app.Unread.Add(gap)
	}
	return nil, nil
}

func isError(f finding.Finding) bool { return f.Severity == finding.Error }

// addValues gives a release a source's values, weakest first, and returns a finding for each file that cannot be read.
func (a application) addValues(ctx context.Context, r *deliver.Release, written *manifest.Node, s argocd.Source, tree deliver.Tree,
	dir string,
) finding.List {
	v := &valueFiles{application: a, tree: tree, dir: dir, at: a.at(cmp.Or(written.At("helm.valueFiles"), written))}
	for _, f := range v.list(ctx, s) {
		if problem := a.AddValuesFile(a.app, r, f.tree, f.name); problem != nil {
			v.gaps.Add(*problem)
		}
	}
	r.Values = append(r.Values, a.inlineValues(written, s, v)...)
	addParameter := func(assignment string, isString bool) {
		name, value, _ := strings.Cut(assignment, "=")
		at := a.at(written)
		for _, parameter := range written.At("helm.parameters").Items() {
			if parameter.Get("name").Text() == name {
				at = a.at(parameter)
			}
		}
		r.Parameters = append(r.Parameters, deliver.Parameter{Name: name, Value: value, IsString: isString, Position: at})
	}
	for _, assignment := range s.Spec.Helm.Set {
		addParameter(assignment, false)
	}
	for _, assignment := range s.Spec.Helm.SetString {
		addParameter(assignment, true)
	}
	for _, key := range slices.Sorted(maps.Keys(s.FileParameters)) {
		if f, ok := v.find(ctx, s.FileParameters[key], false); ok && v.exists(f, false) {
			text, _ := f.tree.Read(f.name)
			a.Claim(a.app, f.tree, deliver.Reach{Files: []string{f.name}})
			addParameter(key+"="+deliver.Literal(text), true)
		}
	}
	r.IsPartial = r.IsPartial || len(v.gaps) > 0 || v.inRemoteChart
	return v.gaps
}

// inlineValues keeps the lines of the values where they are written in the Application.
func (a application) inlineValues(written *manifest.Node, s argocd.Source, v *valueFiles) []*manifest.Node {
	if object := written.At("helm.valuesObject"); object.Exists() && s.Plugin != argocd.ThisPlugin {
		return []*manifest.Node{object}
	}
	text := written.At("helm.values")
	start := a.at(cmp.Or(text, written))
	start.Line++
	documents, problem := deliver.ParseValues(s.Spec.Helm.Values, start)
	if problem != nil {
		v.gaps.Add(finding.BuildFailed.New(deliver.Subject(a.app)+" has values that Helm cannot read. "+problem.Message, problem.Fix).
			At(a.at(cmp.Or(text, written))))
	}
	if text == nil || text.Line == 0 {
		for _, document := range documents {
			for _, n := range document.Walk() {
				n.Position = a.at(written)
			}
		}
	}
	return documents
}

// valueFiles finds the files that one source names.
type valueFiles struct {
	application
	tree deliver.Tree
	dir  string
	at   finding.Position

	gaps finding.List
	// inRemoteChart says that one of them is packed in a chart that is not here.
	inRemoteChart bool
}

type valueFile struct {
	tree deliver.Tree
	name string
}

// list follows Argo CD 3.4: globs are expanded, a file counts at its first place, and not as a match if it is also named outright.
func (v *valueFiles) list(ctx context.Context, s argocd.Source) []valueFile {
	var given []valueFile
	taken, outright := map[string]bool{}, map[string]bool{}
	for _, name := range s.ValueFiles {
		if f, ok := v.find(ctx, name, s.IgnoreMissingValueFiles); ok {
			given, outright[f.name] = append(given, f), true
		}
	}
	var files []valueFile
	for _, f := range given {
		matches := v.matches(f)
		if len(matches) == 0 && v.exists(f, s.IgnoreMissingValueFiles) {
			matches = []string{f.name}
		}
		for _, name := range matches {
			if !taken[name] && (name == f.name || !outright[name]) {
				files, taken[name] = append(files, valueFile{f.tree, name}), true
			}
		}
	}
	return files
}

func (v *valueFiles) matches(f valueFile) []string {
	if !strings.ContainsAny(f.name, "*?[") {
		return nil
	}
	folder, _ := doublestar.SplitPattern(f.name)
	isOther := func(name string) bool { return !doublestar.MatchUnvalidated(f.name, name) }
	return slices.DeleteFunc(slices.Clone(v.List(f.tree, folder)), isOther)
}

func (v *valueFiles) exists(f valueFile, isOptional bool) bool {
	switch {
	case f.tree.Exists(f.name):
		return true
	case !f.tree.Holds(f.name):
		v.gaps.Add(source.Outside(f.tree.Relative(f.name)).At(v.at))
	case !isOptional:
		v.gaps.Add(finding.BuildFailed.New(
			fmt.Sprintf("%s names the file %s, which the repository lacks.", deliver.Subject(v.app), f.tree.Relative(f.name)),
			"Correct the name, or set ignoreMissingValueFiles.").At(v.at))
	}
	return false
}

// find places a name, which may be a glob. It starts at the source's folder, at the top after a /,
// or at the top of the source NAME after $NAME/.
func (v *valueFiles) find(ctx context.Context, name string, isOptional bool) (valueFile, bool) {
	first, rest, _ := strings.Cut(name, "/")
	switch ref, isRef := strings.CutPrefix(first, "$"); {
	case helm.IsURL(name) && strings.HasPrefix(name, "secrets"):
		v.reportEncrypted(ctx, name, isOptional)
	case helm.IsURL(name):
		v.notRead("its values file "+deliver.ShowURL(name)+" is remote", "Copy the file into the repository.", "")
	case isRef:
		return v.findInRef(ctx, ref, rest, isOptional)
	case v.dir == "":
		v.inRemoteChart = v.inRemoteChart || name != "values.yaml"
	case first == "":
		return valueFile{v.tree, v.tree.Join(rest)}, true
	default:
		return valueFile{v.tree, path.Join(v.dir, name)}, true
	}
	return valueFile{}, false
}

// reportEncrypted takes a name of the helm-secrets plugin, as in secrets://FILE or secrets+age-import://KEY?FILE.
func (v *valueFiles) reportEncrypted(ctx context.Context, name string, isOptional bool) {
	_, name, _ = strings.Cut(name, "://")
	name = name[strings.LastIndex(name, "?")+1:]
	if f, ok := v.find(ctx, name, isOptional); ok && (f.tree.Exists(f.name) || !isOptional) {
		v.notRead("its values file "+name+" is encrypted", deliver.Supply, v.Basis(f.tree, []string{f.name}))
	}
}

func (v *valueFiles) findInRef(ctx context.Context, ref, name string, isOptional bool) (valueFile, bool) {
	i := slices.IndexFunc(v.sources, func(n *manifest.Node) bool { return n.Get("ref").Text() == ref })
	if i < 0 {
		v.gaps.Add(finding.BuildFailed.New(fmt.Sprintf("%s names a file of $%s, and has no source with that ref.", deliver.Subject(v.app), ref),
			"Add the source, or correct the name.").At(v.at))
		return valueFile{}, false
	}
	// Where no git remote says which repository this is, the file's folder does if the file may be absent.
	folder, _ := doublestar.SplitPattern(name)
	expected := []string{name, folder}
	if top, _, _ := strings.Cut(name, "/"); isOptional {
		expected = append(expected, top)
	}
	var err error
	for _, place := range expected {
		var tree deliver.Tree
		if place == "." && !isOptional {
			continue
		}
		if tree, err = v.locate(ctx, v.sources[i], place); err == nil {
			return valueFile{tree, tree.Join(name)}, true
		}
	}
	unavailable, _ := errors.AsType[*deliver.Unavailable](err)
	v.notRead(unavailable.Cause, unavailable.Fix, "")
	return valueFile{}, false
}

func (v *valueFiles) notRead(cause, fix, basis string) {
	holder := cluster.App{Name: v.app.Name, Kind: v.app.Kind}
	deliver.NotRead(&holder, v.at, cause, fix, basis)
	v.gaps.Add(holder.Unread...)
}
