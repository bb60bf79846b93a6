// Package helmfile finds what a helmfile installs in each of its environments.
//
// Its templates can run programs, so none is run. The environment's name is filled in, any other
// action in a value is a placeholder, and a file whose structure depends on a template is not read.
package helmfile

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

const supply = "Pipe helmfile -e ENVIRONMENT template into karpenter-render check -."

// Apps returns an app for each release that has to do with Karpenter, in each environment. The files are the workspace's helmfiles.
func Apps(ctx context.Context, b *deliver.Builder, files []source.File) ([]*cluster.App, error) {
	var names []string
	isNested := map[string]bool{}
	for _, f := range files {
		names = append(names, f.Path)
		top := state{Builder: b, tree: b.Here(f.Path)}.read(f.Path)
		for _, name := range top.named("helmfiles", "bases") {
			isNested[name] = isNested[name] || name != f.Path
		}
	}
	var apps []*cluster.App
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return isNested[name] }) {
		s := state{Builder: b, tree: b.Here(name), top: name}
		for _, s.environment = range s.read(name).environments() {
			found, err := s.follow(ctx, name, map[string]bool{})
			if err != nil {
				return nil, err
			}
			apps = append(apps, found...)
		}
	}
	return apps, nil
}

// A state is one environment of one helmfile, and of those that it nests.
type state struct {
	*deliver.Builder
	tree             deliver.Tree
	top, environment string
}

// destination has the files of a helmfile.d in one cluster.
func (s state) destination() cluster.Destination {
	folder := strings.TrimSuffix(path.Dir(s.top), "helmfile.d")
	name := s.environment
	if name == "default" {
		name = strings.Replace(path.Base(s.tree.Relative(path.Clean(folder))), ".", name, 1)
	}
	return cluster.Destination{Name: name, Folder: path.Clean(folder), Root: s.environment}
}

// A file is a helmfile or a values file, as far as it can be read.
type file struct {
	state
	name, text string
	documents  []*manifest.Node
	// isWhole is false if a template decides which keys it has, or it does not parse.
	isWhole bool
}

var (
	environmentName = regexp.MustCompile("\\{\\{-?\\s*(?:`\\{\\{\\s*)?\\.Environment\\.Name\\s*(?:\\}\\}`\\s*)?-?\\}\\}")
	action          = regexp.MustCompile(`\{\{(?:[^}\n]|\}[^}\n])*\}\}+`)
	shapingAction   = regexp.MustCompile(`(?m)^\s*\{\{|\{\{-?\s*(if|else|range|with|end)\b|\bn?indent\b.*\}\}`)
	comment         = regexp.MustCompile(`(?m)^\s*#.*`)
)

func (s state) read(name string) file {
	text, _ := s.tree.Read(name)
	f := file{state: s, name: name, text: text}
	filled := environmentName.ReplaceAllLiteralString(comment.ReplaceAllStringFunc(text, blank), s.environment)
	masked := action.ReplaceAllStringFunc(filled, func(text string) string { return "$HELMFILE_" + deliver.Digest(text)[:6] })
	var problem *finding.Finding
	f.documents, problem = deliver.ParseValues(masked, finding.Position{File: name, Line: 1})
	f.isWhole = problem == nil && !shapingAction.MatchString(filled)
	return f
}

// blank keeps a comment's line breaks, and drops the actions in it.
func blank(comment string) string {
	return action.ReplaceAllLiteralString(comment, "")
}

func isMasked(text string) bool { return strings.Contains(text, "$HELMFILE_") }

// all returns a key's items or entries, from every document.
func (f file) all(key string) []*manifest.Node {
	var nodes []*manifest.Node
	for _, document := range f.documents {
		nodes = slices.Concat(nodes, document.Get(key).Items(), document.Get(key).Entries())
	}
	return nodes
}

// named returns the local files that some keys list, by path or by glob.
func (f file) named(keys ...string) []string {
	var names []string
	for _, key := range keys {
		for _, item := range f.all(key) {
			pattern := path.Join(path.Dir(f.name), cmp.Or(item.Get("path"), item).Text())
			folder, _, _ := strings.Cut(pattern, "*")
			for _, name := range f.List(f.tree, cmp.Or(when(folder != pattern, path.Dir(folder+"-")), pattern)) {
				if matches, _ := path.Match(pattern, name); matches || path.Dir(name) == pattern {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// withBases returns a helmfile after the files that it builds on.
func (f file) withBases() []file {
	var files []file
	for _, name := range f.named("bases") {
		files = append(files, f.read(name))
	}
	return append(files, f)
}

// environments leaves out default where there are others, since it then seldom stands for a cluster.
func (f file) environments() []string {
	var names []string
	for _, layer := range f.withBases() {
		for _, entry := range layer.all("environments") {
			if entry.Key != "default" && !slices.Contains(names, entry.Key) {
				names = append(names, entry.Key)
			}
		}
	}
	if len(names) == 0 {
		return []string{"default"}
	}
	return names
}

func (s state) follow(ctx context.Context, name string, seen map[string]bool) ([]*cluster.App, error) {
	if seen[name] || !s.Count(1) {
		return nil, nil
	}
	seen[name] = true
	f := s.read(name)
	if !f.isWhole {
		return f.unread(), nil
	}
	var apps []*cluster.App
	for _, nested := range f.named("helmfiles") {
		found, err := s.follow(ctx, nested, seen)
		if err != nil {
			return nil, err
		}
		apps = append(apps, found...)
	}
	for _, layer := range f.withBases() {
		for _, entry := range layer.all("releases") {
			app, err := f.install(ctx, entry)
			if err != nil {
				return nil, err
			}
			apps = append(apps, app)
		}
	}
	return apps, nil
}

// unread reports a helmfile that needs its template run, if it may have to do with Karpenter. Its versions are still found as text.
func (f file) unread() []*cluster.App {
	app := &cluster.App{Name: f.name, Kind: cluster.Helmfile, Position: finding.Position{File: f.name, Line: 1}}
	if at := shapingAction.FindStringIndex(f.text); at != nil {
		app.Line += strings.Count(f.text[:at[1]], "\n")
	}
	if !deliver.IsNamedForKarpenter(f.text) && !f.ReachOf(f.tree, f.inputs()...).Defines {
		return nil
	}
	unread := finding.NotRead.New("This helmfile was not read, because a template decides its releases, and none is run here. "+
		"Karpenter objects that it installs are checked only with their charts' default values.", supply).At(app.Position)
	unread.Basis = f.Basis(f.tree, f.inputs())
	app.Unread.Add(unread)
	return []*cluster.App{app}
}

// inputs are the files that its templates may take values from.
func (f file) inputs() []string {
	folder := path.Clean(strings.TrimSuffix(path.Dir(cmp.Or(f.top, f.name)), "helmfile.d"))
	return slices.DeleteFunc(slices.Clone(f.List(f.tree, folder)), func(name string) bool {
		return !source.IsManifestName(name) && !source.IsTemplateName(name) || strings.Contains("/"+f.tree.Relative(name), "/.")
	})
}
