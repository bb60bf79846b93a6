// Package helmfile finds what a helmfile installs in each of its environments.
//
// Its templates can run programs, so none is run. The environment's name and its plain values are filled in, any other
// action in a value is a placeholder, and a file is not read if a template decides the structure of a part that matters.
package helmfile

import (
	"cmp"
	"context"
	"path"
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
	// passed are the values that the helmfile above gives, and values all of the state's. These may lack some, such as secrets.
	passed         []valuesEntry
	values         *manifest.Node
	areValuesWhole bool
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
			names = append(names, f.glob(cmp.Or(item.Get("path"), item).Text())...)
		}
	}
	return names
}

// glob returns the files that a path or a pattern beside the file stands for, or those in a folder.
func (f file) glob(given string) []string {
	pattern := path.Join(path.Dir(f.name), given)
	folder, _, isPattern := strings.Cut(pattern, "*")
	if isPattern {
		folder = path.Dir(folder + "-")
	}
	return slices.DeleteFunc(slices.Clone(f.List(f.tree, folder)), func(name string) bool {
		matches, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return !matches && path.Dir(name) != pattern
	})
}

// withBases returns a helmfile after the files that it builds on.
func (f file) withBases() []file {
	var files []file
	for _, name := range f.named("bases") {
		files = append(files, f.read(name))
	}
	return append(files, f)
}

// environments leaves out an empty default where there are others, since it then seldom stands for a cluster.
func (f file) environments() []string {
	var names []string
	for _, layer := range f.withBases() {
		for _, entry := range layer.all("environments") {
			if (entry.Key != "default" || !entry.Empty()) && !slices.Contains(names, entry.Key) {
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
	f := s.read(name).withValues().read(name)
	apps, isRead, err := f.releases(ctx)
	if err != nil {
		return nil, err
	}
	if !isRead {
		apps = f.unread()
	}
	for _, item := range f.all("helmfiles") {
		s.passed = nil
		for _, values := range item.Get("values").Items() {
			s.passed = append(s.passed, valuesEntry{values, name})
		}
		for _, nested := range f.glob(cmp.Or(item.Get("path"), item).Text()) {
			found, err := s.follow(ctx, nested, seen)
			if err != nil {
				return nil, err
			}
			apps = append(apps, found...)
		}
	}
	return apps, nil
}

// releases is not ok if a template decides anything but releases that have nothing to do with Karpenter.
func (f file) releases(ctx context.Context) (apps []*cluster.App, ok bool, err error) {
	for _, layer := range f.withBases() {
		shaped, ok := layer.shapedReleases()
		if !ok && (layer.name == f.name || strings.Contains(layer.text, "releases:")) {
			return nil, false, nil
		}
		for _, entry := range layer.all("releases") {
			app, err := f.install(ctx, entry)
			matters := len(app.Objects)+len(app.Unread)+len(app.Pins)+len(app.Installations) > 0 || deliver.IsNamedForKarpenter(app.Name) ||
				isMasked(entry.Get("chart").Text()) || f.ReachOf(f.tree, app.Reads[1:]...).Defines
			if err != nil || shaped[entry] && matters {
				return nil, false, err
			}
			apps = append(apps, app)
		}
	}
	return apps, true, nil
}

// unread reports a helmfile that needs its template run, if it may have to do with Karpenter. Its versions are still found as text.
func (f file) unread() []*cluster.App {
	app := &cluster.App{Name: f.name, Kind: cluster.Helmfile, Position: finding.Position{File: f.name, Line: 1}}
	if len(f.shaped) > 0 {
		app.Line = f.shaped[0]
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
