package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// Manifests are a workspace's files outside its kustomizations, sorted by how they hold objects.
type Manifests struct {
	// Plain are the files that are manifests as they stand.
	Plain []*manifest.File
	// Blocks are the Terraform heredocs and ConfigMap values that hold Karpenter's objects, in order.
	Blocks []*source.Block
	// Objects are the documents of both that have to do with Karpenter, broken ones too.
	Objects []*manifest.Object
	// Templates are the texts that give Karpenter's objects only once they are filled in.
	Templates []Template
	// Unread has a finding for each block that does not parse.
	Unread finding.List

	// placeholders are the patterns that the flags or any KarpenterRender object name.
	placeholders []manifest.Placeholders
}

// A Template is text that becomes manifests only later.
type Template struct {
	Text  string
	Start finding.Position
	// Chart is the folder of the chart that it belongs to, if any.
	Chart string
	// Cause is a sentence that says why it cannot be read as YAML.
	Cause string
}

// A TemplateHeader is a line of a template that has one of Karpenter's API versions.
type TemplateHeader struct {
	APIVersion string
	finding.Position
}

const hasActions = "It is filled in by a template engine."

var (
	templateAction = regexp.MustCompile(`\{\{.*\}\}|\{%.*%\}|%\{.*\}`)
	apiVersion     = regexp.MustCompile(`apiVersion\W{1,8}(karpenter\.(?:sh|k8s\.aws)/v1(?:alpha|beta)?\d?)\b`)
)

// SortManifests reads the files for which skip is false. The flags may name further placeholders.
func SortManifests(files []source.File, named []string, skip func(path string) bool, flags config.Layer) *Manifests {
	m := &Manifests{}
	m.addPlaceholders(flags)
	var candidates []source.File
	for _, f := range files {
		switch chart, folder := chartOf(f.Path); {
		case skip(f.Path) || folder == "crds":
		case terraform.Is(f.Path):
			m.AddBlocks(source.Heredocs(f.Path, f.Data))
		case chart != "" || source.IsTemplateName(f.Path):
			m.addTemplate(Template{Text: f.Text(), Start: finding.Position{File: f.Path, Line: 1}, Chart: chart, Cause: hasActions})
		case source.IsManifestName(f.Path) || slices.Contains(named, f.Path):
			candidates = append(candidates, f)
			layer, _ := config.FromInput(f.Parse().Objects) // each cluster reports what is wrong with its options
			m.addPlaceholders(layer)
		}
	}
	for _, f := range candidates {
		if m.isTemplate(f.Parse()) {
			m.addTemplate(Template{Text: f.Text(), Start: finding.Position{File: f.Path, Line: 1}, Cause: hasActions})
			continue
		}
		m.Plain = append(m.Plain, f.Parse())
		m.AddConfigMaps(m.addObjects(f.Parse().Objects))
	}
	return m
}

func (m *Manifests) addPlaceholders(layer config.Layer) {
	if len(layer) == 0 {
		return
	}
	if options, _ := config.Resolve(layer); options.Placeholders != nil {
		m.placeholders = append(m.placeholders, manifest.Placeholders{Extra: options.Placeholders})
	}
}

// addObjects leaves out the documents that were not parsed, and the broken ones that are not Karpenter's.
func (m *Manifests) addObjects(objects []*manifest.Object) []*manifest.Object {
	added := manifest.Filter(objects, IsRelevant)
	m.Objects = append(m.Objects, added...)
	return added
}

// IsRelevant reports whether a document mentions Karpenter, or is a broken object of Karpenter's.
func IsRelevant(o *manifest.Object) bool {
	return o.Root != nil || o.IsBrokenKarpenter()
}

// AddConfigMaps adds the manifests that are held in the values of some objects.
func (m *Manifests) AddConfigMaps(objects []*manifest.Object) {
	for _, o := range objects {
		m.AddBlocks(source.InConfigMap(o))
	}
}

// AddBlocks adds the objects of the blocks that are manifests, and the others as templates.
func (m *Manifests) AddBlocks(blocks []*source.Block) {
	for _, b := range blocks {
		if b.File != nil && m.isTemplate(b.File) {
			b.File, b.Cause = nil, hasActions
		}
		m.Blocks = append(m.Blocks, b)
		switch {
		case b.Broken != nil:
			m.Unread.Add(*b.Broken)
		case b.File == nil:
			m.addTemplate(Template{Text: b.Text, Start: b.Start, Cause: b.Cause})
		default:
			m.addObjects(b.File.Objects)
		}
	}
}

func (m *Manifests) addTemplate(t Template) {
	if apiVersion.MatchString(t.Text) {
		m.Templates = append(m.Templates, t)
	}
}

// isTemplate finds a template with the name of a manifest. An action in one document may span
// others, so the whole file counts.
func (m *Manifests) isTemplate(f *manifest.File) bool {
	for _, o := range f.Objects {
		if o.IsBrokenKarpenter() && hasAction(o) {
			return true
		}
		if !karpenter.IsKarpenter(o) {
			continue
		}
		for keys, n := range o.Root.Walk() {
			if strings.Contains(n.Value, "{{") && !karpenter.IsFreeText(keys) && !m.isPlaceholder(n.Value) {
				return true
			}
		}
	}
	return false
}

func hasAction(o *manifest.Object) bool {
	text, _ := o.YAML() // an object that was read has its own text
	return templateAction.MatchString(text)
}

func (m *Manifests) isPlaceholder(text string) bool {
	return manifest.Placeholders{}.In(text) || slices.ContainsFunc(m.placeholders, func(p manifest.Placeholders) bool { return p.In(text) })
}

// BrokenOthers warns of the documents that mention Karpenter, do not parse, and are not its own
// objects. A workload among them may have old keys that go unseen.
func BrokenOthers(objects []*manifest.Object) finding.List {
	var findings finding.List
	for _, o := range objects {
		if o.Problem == nil || o.LooksLikeKarpenter() || !o.LooksLikeManifest() || hasAction(o) {
			continue
		}
		if text, _ := o.YAML(); manifest.MentionsKarpenter(text) {
			findings.Add(finding.UnreadableOther.New("The document is left as it is, unread. "+o.Problem.Message,
				o.Problem.Fix).At(o.Problem.Position))
		}
	}
	return findings
}

// Headers returns the template's API versions of Karpenter, in order. There is at least one.
func (t Template) Headers() []TemplateHeader {
	var headers []TemplateHeader
	at, counted := t.Start, 0
	for _, match := range apiVersion.FindAllStringSubmatchIndex(t.Text, -1) {
		at.Line += strings.Count(t.Text[counted:match[0]], "\n")
		counted = match[0]
		headers = append(headers, TemplateHeader{t.Text[match[2]:match[3]], at})
	}
	return headers
}

// chartOf returns the chart in whose templates or crds folder a file lies, and which of the two.
func chartOf(name string) (chart, folder string) {
	for dir := path.Dir(name); dir != path.Dir(dir) && path.Base(dir) != ".."; dir = path.Dir(dir) {
		if folder = path.Base(dir); (folder == "templates" || folder == "crds") && helm.Is(path.Dir(dir)) {
			return path.Dir(dir), folder
		}
	}
	return "", ""
}

// Unmask puts Terraform's interpolations back into findings, in place of the placeholders that stood
// for them. Terraform is certain to substitute them, so they need no warning.
func (m *Manifests) Unmask(findings finding.List) finding.List {
	unmask := source.Unmasker(m.Blocks)
	var shown finding.List
	for _, f := range findings {
		if f.Code != finding.Placeholder || !terraform.Is(f.File) {
			f.Message, f.Fix, f.Field, f.Resource.Name = unmask(f.Message), unmask(f.Fix), unmask(f.Field), unmask(f.Resource.Name)
			shown.Add(f)
		}
	}
	return shown
}
