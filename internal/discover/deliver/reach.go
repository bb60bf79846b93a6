package deliver

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A Reach is the files that a source may read. It is known without building the source.
type Reach struct {
	Files []string
	// Mentions says that one of them mentions Karpenter or names its kinds, and Defines that one has such an object, a template or a patch.
	Mentions, Defines bool
	// Declares says that one holds an app of Argo CD or Flux, or a template of one.
	Declares bool
	// IsIncomplete says that a kustomization does not parse or lacks a resource, so that there may be more files.
	IsIncomplete bool
}

// Matters reports whether the source has to be built.
func (r Reach) Matters() bool { return r.Mentions || r.Declares }

// With returns the reach of both.
func (r Reach) With(other Reach) Reach {
	return Reach{
		slices.Concat(r.Files, other.Files), r.Mentions || other.Mentions, r.Defines || other.Defines,
		r.Declares || other.Declares, r.IsIncomplete || other.IsIncomplete,
	}
}

var definesObject = regexp.MustCompile(`\bkind\W{1,4}(Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)\b|` +
	`apiVersion\W{1,8}karpenter\.(sh|k8s\.aws)/`)

// ReachOfText describes text that is in no file of its own, such as inline values.
func ReachOfText(text string) Reach {
	mentions := manifest.MentionsKarpenter(text) || strings.Contains(text, "Karpenter") || kustomize.NamesKarpenterKind(text) ||
		hasAMIAlias(text)
	return Reach{Mentions: mentions, Defines: mentions && definesObject.MatchString(text), Declares: source.DeclaresApps([]byte(text))}
}

type fileFacts struct {
	Reach
	digest string
	// readsFiles marks a template that takes in other files of its chart.
	readsFiles bool
}

func (b *Builder) factsOf(t Tree, name string) fileFacts {
	return b.files.get(name, func() fileFacts {
		text, _ := t.Read(name) // the build reports a file that cannot be read
		facts := fileFacts{ReachOfText(text), Digest(text), strings.Contains(text, ".Files")}
		facts.Mentions = facts.Mentions || b.Wants(text)
		if helm.IsArchive(name) {
			contents, whole := t.ChartContents(name)
			facts.Reach = Reach{IsIncomplete: !whole}
			for _, c := range contents {
				for _, template := range c.Templates {
					facts.Reach = facts.With(ReachOfText(string(template.Data)))
				}
			}
		}
		return facts
	})
}

// ReachOf describes some files.
func (b *Builder) ReachOf(t Tree, files ...string) Reach {
	var reach Reach
	for _, name := range files {
		reach = reach.With(b.factsOf(t, name).Reach)
	}
	reach.Files = slices.Clone(files)
	return reach
}

// List is Tree.List, done once for each path.
func (b *Builder) List(t Tree, name string) []string {
	return b.folders.get(name, func() []string { return t.List(name) })
}

// Reach finds the files of a source. One with no settings for a chart or a directory is a kustomization,
// or else a file or folder of manifests and kustomizations at any depth.
func (b *Builder) Reach(t Tree, spec source.Spec) Reach {
	switch {
	case spec.Helm != nil:
		return b.reachOfChart(t, spec.Path, map[string]bool{})
	case spec.Directory != nil:
		selected := slices.DeleteFunc(slices.Clone(b.List(t, spec.Path)), func(name string) bool {
			return !spec.Directory.Reads(source.Below(spec.Path, name))
		})
		return b.ReachOf(t, selected...)
	}
	reach := b.reachOfFolder(t, spec.Path)
	if spec.Kustomize != nil {
		for _, component := range spec.Kustomize.Components {
			reach = reach.With(b.reachOfFolder(t, path.Join(spec.Path, component)))
		}
	}
	return reach
}

func (b *Builder) reachOfKustomization(t Tree, dir string) (Reach, bool) {
	root, ok := t.Kustomization(dir)
	reach := b.ReachOf(t, root.Reads...)
	reach.IsIncomplete = reach.IsIncomplete || root.IsIncomplete
	for _, chart := range root.Charts {
		reach = reach.With(b.reachOfChart(t, chart, map[string]bool{}))
	}
	return reach, ok
}

func (b *Builder) reachOfFolder(t Tree, dir string) Reach {
	reach, isKustomization := b.reachOfKustomization(t, dir)
	if isKustomization {
		return reach
	}
	files := b.List(t, dir)
	var layers, plain []string
	isInLayer := func(name string) bool {
		return slices.ContainsFunc(layers, func(layer string) bool { return strings.HasPrefix(name, layer+"/") })
	}
	outermostFirst := func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }
	for _, name := range slices.SortedStableFunc(slices.Values(files), outermostFirst) {
		if !kustomize.IsKustomization(name) || isInLayer(name) {
			continue
		}
		if below, ok := b.reachOfKustomization(t, path.Dir(name)); ok {
			reach, layers = reach.With(below), append(layers, path.Dir(name))
		}
	}
	for _, name := range files {
		if source.IsManifestName(name) && !isInLayer(name) {
			plain = append(plain, name)
		}
	}
	return reach.With(b.ReachOf(t, plain...))
}

// chartFile matches what Helm renders, by its path in a chart. Other values files count where an app names them.
var chartFile = regexp.MustCompile(`^(charts/[^/]+/)*((Chart|requirements|values)\.yaml|templates/.+|charts/[^/]+\.tgz)$`)

func (b *Builder) reachOfChart(t Tree, dir string, seen map[string]bool) Reach {
	dir = path.Clean(dir)
	if seen[dir] {
		return Reach{}
	}
	seen[dir] = true
	readsFiles := false
	var files, others []string
	for _, name := range b.List(t, dir) {
		switch below := source.Below(dir, name); {
		case chartFile.MatchString(below):
			files, readsFiles = append(files, name), readsFiles || b.factsOf(t, name).readsFiles
		case source.IsManifestName(name) && strings.Contains(below, "/"):
			others = append(others, name)
		}
	}
	if readsFiles {
		files = append(files, others...)
	}
	reach := b.ReachOf(t, files...)
	for _, d := range b.dependencies(t, dir) {
		if local, ok := strings.CutPrefix(d.Repository, "file://"); ok {
			reach = reach.With(b.reachOfChart(t, path.Join(dir, local), seen))
		}
	}
	return reach
}

// Basis digests the content of some files, and any further texts, for a finding on what was not read.
func (b *Builder) Basis(t Tree, files []string, texts ...string) string {
	texts = slices.Clone(texts)
	for _, name := range files {
		texts = append(texts, b.factsOf(t, name).digest)
	}
	return Digest(texts...)
}

// Digest is Basis for texts alone.
func Digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// Text gives a value without its comments and layout, to be digested or searched.
func Text(n *manifest.Node) string {
	var text strings.Builder
	for keys, below := range n.Walk() {
		if below.Kind < manifest.Map {
			text.WriteString(strings.Join(keys, " ") + ": " + below.Value + "\n")
		}
	}
	return text.String()
}
