package kustomize

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A Reader gives a file's bytes and its real path, with forward slashes and links followed.
// It is not ok for a folder, or for a name that is no file's.
type Reader func(path string) (resolved string, data []byte, ok bool)

// A Root is a kustomization that no other includes.
type Root struct {
	// Dir is the folder that kustomize is run on, and Path the kustomization in it.
	Dir, Path string
	// Reads are the local files that its build reads, sorted: Path, bases, patches and generators' data.
	Reads []string
	// Charts are the folders in which its helmCharts are looked for.
	Charts []string
	// IsRelevant says that one of them mentions Karpenter or names its kinds.
	IsRelevant bool
	// IsIncomplete says that a layer does not parse or lacks a resource, so that Reads may be only a part.
	IsIncomplete bool
}

// A Graph says which files some kustomizations read, without building them.
type Graph struct {
	read   Reader
	layers []*layer
	// byDir holds nil for a folder that has no kustomization.
	byDir map[string]*layer
	// resolved holds the real path for each name that was tried, or "".
	resolved map[string]string
	// relevant has an entry for each file that is read, which is true if it has to do with Karpenter.
	relevant map[string]bool
}

// A layer is one kustomization or Component.
type layer struct {
	dir, path                       string
	isComponent, included, isBroken bool
	// lacksResource says that one of the missing is a resource, a base or a Component.
	lacksResource bool
	files         []string
	below         []*layer
	// missing and remote are the names that are neither a file nor a layer.
	missing, remote []string
	// outside is a file that is not below dir.
	outside string
	charts  []string
}

var karpenterKind = regexp.MustCompile(`\b(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b`)

// NamesKarpenterKind finds a patch or a Component whose target names one of Karpenter's kinds, and never Karpenter itself.
func NamesKarpenterKind(text string) bool {
	// The substrings are far faster to look for than the pattern.
	return (strings.Contains(text, "Node") || strings.Contains(text, "Provisioner")) && karpenterKind.MatchString(text)
}

// IsFluxObject reports whether a file with a kustomization's name holds Flux's Kustomization object instead.
func IsFluxObject(data []byte) bool {
	const flux = "kustomize.toolkit.fluxcd.io"
	text := manifest.Decode(data)
	if !strings.Contains(text, flux) || new(manifest.Budget).AdmitAll("", text) != nil {
		return false
	}
	for _, o := range manifest.ParseAll("", data).Objects {
		switch {
		case o.Group() == flux:
			return true
		case o.Root.Is(manifest.Map) && (o.APIVersion() == "" || o.Group() == "kustomize.config.k8s.io"):
			return false
		}
	}
	return false
}

// LoadGraph reads the kustomizations among some files, and whatever they name, wherever that lies.
func LoadGraph(paths []string, read Reader) *Graph {
	g := &Graph{read: read, byDir: map[string]*layer{}, resolved: map[string]string{}, relevant: map[string]bool{}}
	for _, name := range paths {
		if IsKustomization(name) {
			g.layer(path.Dir(name))
		}
	}
	// What a broken kustomization was meant to name is unknown, so it stands for the files of its folder.
	for _, name := range paths {
		if l := g.byDir[path.Dir(name)]; l != nil && l.isBroken {
			g.addFile(l, path.Base(name))
		}
	}
	return g
}

// Roots returns the top-level kustomizations, sorted by path.
func (g *Graph) Roots() []Root {
	var roots []Root
	reached := map[*layer]bool{}
	add := func(top *layer) {
		for _, l := range top.reach() {
			reached[l] = true
		}
		if !top.isComponent {
			roots = append(roots, g.rootOf(top))
		}
	}
	for _, l := range g.layers {
		if !l.included {
			add(l)
		}
	}
	// Kustomizations that include each other have no top. One stands for them, and its build reports the cycle.
	for _, l := range g.layers {
		if !reached[l] {
			add(l)
		}
	}
	slices.SortFunc(roots, func(a, b Root) int { return strings.Compare(a.Path, b.Path) })
	return roots
}

// At describes the kustomization or Component in a folder, and loads it if the graph does not have it yet.
func (g *Graph) At(dir string) (Root, bool) {
	l := g.layer(dir)
	if l == nil {
		return Root{}, false
	}
	return g.rootOf(l), true
}

func (g *Graph) rootOf(top *layer) Root {
	root, reads := Root{Dir: top.dir, Path: top.path}, map[string]bool{}
	for _, l := range top.reach() {
		root.IsIncomplete = root.IsIncomplete || l.isBroken || l.lacksResource
		root.Charts = append(root.Charts, l.charts...)
		for _, name := range l.files {
			reads[name] = true
			root.IsRelevant = root.IsRelevant || g.relevant[name]
		}
	}
	root.Reads = slices.Sorted(maps.Keys(reads))
	return root
}

// Reads reports whether a file is a kustomization or a Component, or is named by one.
func (g *Graph) Reads(path string) bool {
	_, isRead := g.relevant[path]
	return isRead
}

// reach returns a layer and all that it includes, each once.
func (l *layer) reach() []*layer {
	all, seen := []*layer{l}, map[*layer]bool{l: true}
	for i := 0; i < len(all); i++ {
		for _, below := range all[i].below {
			if !seen[below] {
				seen[below] = true
				all = append(all, below)
			}
		}
	}
	return all
}

func (g *Graph) layer(dir string) *layer {
	if l, seen := g.byDir[dir]; seen {
		return l
	}
	g.byDir[dir] = nil
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		resolved, data, ok := g.read(path.Join(dir, name))
		if !ok || IsFluxObject(data) {
			continue
		}
		l := g.byDir[path.Dir(resolved)]
		if l != nil {
			g.byDir[dir] = l
			return l
		}
		l = &layer{dir: path.Dir(resolved), path: resolved, files: []string{resolved}}
		g.byDir[dir], g.byDir[l.dir] = l, l
		g.layers = append(g.layers, l)
		g.load(l, manifest.Decode(data))
		return l
	}
	return nil
}

func (g *Graph) load(l *layer, text string) {
	g.relevant[l.path] = isRelevant(text)
	var k types.Kustomization
	l.isBroken = k.Unmarshal([]byte(text)) != nil
	if l.isBroken {
		_ = yaml.Unmarshal([]byte(text), &k) // this keeps the fields that are right, and the build reports the others
	}
	l.isComponent = k.Kind == types.ComponentKind
	r := referencesOf(k)
	if l.isBroken {
		r.layers = append(r.layers, outerPath.FindAllString(text, -1)...)
	}
	g.addReferences(l, r)
}

// outerPath finds the bases of a kustomization that does not parse.
var outerPath = regexp.MustCompile(`\.\./[\w./-]+`)

func (g *Graph) addReferences(l *layer, r references) {
	for _, name := range slices.Concat(r.layers, oneLiners(r.plugins)) {
		if g.addFile(l, name) {
			continue
		}
		if below := g.layer(l.locate(name)); below != nil {
			below.included = true
			l.below = append(l.below, below)
		} else {
			before := len(l.missing)
			l.addAbsent(name)
			l.lacksResource = l.lacksResource || len(l.missing) > before
		}
	}
	for _, name := range slices.Concat(r.files, r.data, oneLiners(texts(r.patches))) {
		if !g.addFile(l, name) {
			l.addAbsent(name)
		}
	}
	for _, chart := range r.charts {
		l.charts = append(l.charts, path.Join(filepath.ToSlash(chart.home(l.dir)), chart.Name))
		for _, name := range slices.Concat([]string{chart.ValuesFile}, chart.AdditionalValuesFiles) {
			g.addFile(l, name)
		}
	}
	for _, text := range r.plugins {
		if _, data, ok := g.read(l.locate(text)); ok {
			text = manifest.Decode(data)
		}
		if _, problem := screen(&budget{}, "", []byte(text)); problem != nil {
			continue // the build reports it
		}
		for _, named := range pluginReferences(text) {
			g.addReferences(l, named)
		}
	}
}

// addFile reports whether an entry of a layer names a file.
func (g *Graph) addFile(l *layer, entry string) bool {
	if entry == "" {
		return false
	}
	name := l.locate(entry)
	if _, tried := g.resolved[name]; !tried {
		g.resolved[name] = ""
		if resolved, data, ok := g.read(name); ok {
			g.resolved[name], g.relevant[resolved] = resolved, isRelevant(manifest.Decode(data))
		}
	}
	resolved := g.resolved[name]
	if resolved == "" {
		return false
	}
	l.files = append(l.files, resolved)
	if !disk.IsBelow(l.dir, resolved) {
		l.outside = entry
	}
	return true
}

func isRelevant(text string) bool {
	return manifest.MentionsKarpenter(text) || NamesKarpenterKind(text)
}

func (l *layer) addAbsent(name string) {
	switch {
	case name == "" || strings.HasPrefix(name, "{"): // an inline patch
	case IsRemote(name):
		l.remote = append(l.remote, name)
	default:
		l.missing = append(l.missing, name)
	}
}

func (l *layer) locate(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(l.dir, name)
}
