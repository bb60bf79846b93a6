package appset

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A revision is a repository at one commit.
type revision struct{ url, name string }

type listingKey struct {
	revision
	below   string
	ofFiles bool
}

type listing struct {
	sorted []string
	err    error
}

type fileKey struct {
	revision
	name string
}

// A parameterFile holds one map, or a list of them.
type parameterFile struct {
	file     string
	elements []*manifest.Node
	origins  []origin
	gap      *Gap
}

// A gitCache saves a matrix from asking again for each set of its first generator.
type gitCache struct {
	listings map[listingKey]listing
	matches  map[fileKey][]string
	files    map[fileKey]parameterFile
}

func newGitCache() gitCache {
	return gitCache{listings: map[listingKey]listing{}, matches: map[fileKey][]string{}, files: map[fileKey]parameterFile{}}
}

func (x *expander) gitSets(generator *manifest.Node) []parameters {
	at := revision{generator.Get("repoURL").Text(), generator.Get("revision").Text()}
	var sets []parameters
	add := func(p parameters, folder, filename string) {
		x.addPath(p, generator.Get("pathParamPrefix").Text(), folder, filename)
		if p, ok := x.withValues(p, generator); ok {
			sets = x.keep(sets, p)
		}
	}
	switch directories, files := generator.Get("directories").Items(), generator.Get("files").Items(); {
	case len(directories) > 0:
		for _, name := range x.selectNames(at, directories, false) {
			add(parameters{data: map[string]any{}, subject: "the folder " + name}, name, "")
		}
	case len(files) > 0:
		for _, name := range x.selectNames(at, files, true) {
			for _, p := range x.fileSets(fileKey{at, name}, generator) {
				add(p, path.Dir(name), path.Base(name))
			}
		}
	default:
		x.broken(generator, "a git generator needs directories or files")
	}
	return sets
}

// selectNames returns what an entry includes and none excludes, in order.
func (x *expander) selectNames(at revision, entries []*manifest.Node, ofFiles bool) []string {
	selected := map[string]bool{}
	var excludes []pattern
	for _, entry := range entries {
		p, err := x.newPattern(entry.Get("path").Text(), ofFiles)
		switch {
		case errors.Is(err, errPathspecMagic):
			x.unknown(entry, "the git generator's path %q %v", entry.Get("path").Text(), err)
			return nil
		case err != nil:
			x.broken(entry, "the git generator's path %q %v", entry.Get("path").Text(), err)
			return nil
		case entry.Get("exclude").Text() == "true":
			excludes = append(excludes, p)
		default:
			for _, name := range x.included(listingKey{at, p.below(), ofFiles}, p, entry) {
				selected[name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(selected)), func(name string) bool {
		return slices.ContainsFunc(excludes, func(p pattern) bool { return p.matches(name, x.budget) })
	})
}

func (x *expander) included(key listingKey, p pattern, entry *manifest.Node) []string {
	l := x.listing(key)
	if l.err != nil {
		x.unknown(entry, "its git generator cannot list %s: %v", key.url, l.err)
		return nil
	}
	cached := fileKey{key.revision, fmt.Sprint(key.ofFiles, " ", entry.Get("path").Text())}
	names, found := x.git.matches[cached]
	if !found {
		names = p.among(l.sorted, x.budget)
		x.git.matches[cached] = names
	}
	x.budget.spend(len(names) * valueCost)
	if len(names) == 0 && key.ofFiles && !x.env.NewGlobbing && len(newGlob(p.text).among(l.sorted, x.budget)) > 0 {
		x.unknown(entry, "the git generator's path %q matches files only if Argo CD has enable.new.git.file.globbing set", p.text)
	}
	return names
}

func (x *expander) listing(key listingKey) listing {
	l, found := x.git.listings[key]
	if found {
		return l
	}
	var names []string
	switch {
	case x.env.Repository == nil:
		l.err = errors.New("the repository is not available")
	case !x.budget.spend(nodeCost):
	case key.ofFiles:
		names, l.err = x.env.Repository.Files(key.url, key.name, key.below)
	default:
		names, l.err = x.env.Repository.Directories(key.url, key.name, key.below)
	}
	x.budget.spend(len(names))
	for _, name := range names {
		isHidden := strings.HasPrefix(name, ".") || strings.Contains(name, "/.")
		if strings.HasPrefix(name, key.below) && name != "" && (key.ofFiles || !isHidden) {
			l.sorted = append(l.sorted, name)
		}
	}
	slices.Sort(l.sorted)
	x.git.listings[key] = l
	return l
}

func (x *expander) fileSets(key fileKey, generator *manifest.Node) []parameters {
	if x.budget.exceeded != nil {
		return nil
	}
	f, found := x.git.files[key]
	if !found {
		f = x.readFile(key, generator)
		x.git.files[key] = f
	}
	if f.gap != nil {
		x.report(*f.gap)
		return nil
	}
	sets := make([]parameters, len(f.elements))
	for i, element := range f.elements {
		sets[i] = parameters{data: jsonMap(element), origins: []origin{f.origins[i]}, subject: f.file}
		if !x.renderer.goTemplate {
			flat := flatten(sets[i].data, x.budget)
			clear(sets[i].data)
			for name, text := range flat {
				sets[i].data[name] = text
			}
		}
	}
	return sets
}

func (x *expander) readFile(key fileKey, generator *manifest.Node) parameterFile {
	text, file, err := x.env.Repository.Read(key.url, key.revision.name, key.name)
	if err != nil {
		cause := fmt.Sprintf("its git generator cannot read %s: %v", key.name, err)
		return parameterFile{gap: &Gap{Position: x.position(generator), Cause: cause}}
	}
	x.reads[file] = true
	x.budget.spend(len(text))
	start := finding.Position{File: file, Line: 1}
	root, err := readDocument(manifest.Decode([]byte(text)), start)
	if err != nil {
		cause := fmt.Sprintf("its git generator cannot parse %s: %v", key.name, err)
		return parameterFile{gap: &Gap{Position: start, Cause: cause, IsBroken: true}}
	}
	f := parameterFile{file: file, elements: []*manifest.Node{root}}
	if root.Is(manifest.List) {
		f.elements = root.Children
	}
	for _, element := range f.elements {
		if element.Exists() && !element.Is(manifest.Map) {
			cause := fmt.Sprintf("its git generator needs a map or a list of maps in %s, which holds %s", key.name, element.Kind)
			return parameterFile{gap: &Gap{Position: element.Position, Cause: cause, IsBroken: true}}
		}
		f.origins = append(f.origins, newOrigin(element))
	}
	return f
}

func (x *expander) addPath(p parameters, prefix, folder, filename string) {
	fields := map[string]any{"basename": path.Base(folder), "basenameNormalized": normalize(path.Base(folder))}
	if filename != "" {
		fields["filename"], fields["filenameNormalized"] = filename, normalize(filename)
	}
	segments := strings.Split(folder, "/")
	if x.renderer.goTemplate {
		fields["path"], fields["segments"] = folder, segments
		if prefix == "" {
			p.data["path"] = fields
		} else {
			p.data[prefix] = map[string]any{"path": fields}
		}
		return
	}
	name := "path"
	if prefix != "" {
		name = prefix + ".path"
	}
	p.data[name] = folder
	for key, value := range fields {
		p.data[name+"."+key] = value
	}
	for i, segment := range segments {
		p.data[name+"["+strconv.Itoa(i)+"]"] = segment
	}
}
