package argocd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Adoption says how to rewrite an app.
type Adoption struct {
	// Options become parameters of every adopted source, but crds: always of only one.
	Options config.Layer
	// Source is the position, from 1, of the only source to adopt. Zero means all.
	Source int
}

// Adopt returns the file with every Application and ApplicationSet in it rewritten
// to use the plugin. It returns no bytes if a finding is an error.
func Adopt(path string, data []byte, how Adoption) ([]byte, finding.List, error) {
	if len(data) > manifest.MaxInput {
		return nil, finding.List{manifest.InputTooLarge(path)}, nil
	}
	file := manifest.ParseAll(path, data)
	var findings finding.List
	objects := slices.Clone(file.Objects)
	apps := 0
	for i, o := range objects {
		if o.Problem != nil {
			findings.Add(*o.Problem)
			continue
		}
		paths := appsIn(o.Root, "")
		if len(paths) == 0 {
			continue
		}
		apps += len(paths)
		a := adopter{Adoption: how, app: o.Edit(), original: o}
		for _, base := range paths {
			a.base = base
			a.adopt()
		}
		findings.Add(slices.Concat(o.Repeats, a.findings)...)
		if !a.app.Root.Equal(o.Root) {
			objects[i] = a.app
		}
	}
	if apps == 0 && !findings.Failed() {
		findings.Add(finding.NotAdoptable.New("The file holds no Application or ApplicationSet.",
			"Name the file that defines the app, or pipe in `kubectl get application NAME -o yaml`.").At(finding.Position{File: path}))
	}
	if findings.Failed() {
		return nil, findings, nil
	}
	rewritten, err := file.Rewrite(objects)
	return rewritten, findings, err
}

// appsIn returns the start of the paths of each app in a document: the document itself, or the items
// of a List that stayed whole because it does not mention Karpenter.
func appsIn(n *manifest.Node, base string) []string {
	kind := n.Get("kind").Text()
	if strings.HasPrefix(n.Get("apiVersion").Text(), "argoproj.io/") && (kind == "Application" || kind == "ApplicationSet") {
		return []string{base}
	}
	var bases []string
	if strings.HasSuffix(kind, "List") {
		for i, item := range n.Get("items").Items() {
			bases = append(bases, appsIn(item, base+"items."+strconv.Itoa(i)+".")...)
		}
	}
	return bases
}

// An adopter rewrites one Application or ApplicationSet.
type adopter struct {
	Adoption
	app, original *manifest.Object
	// base leads from the document to the app, and ends in a dot unless it is empty.
	base     string
	findings finding.List
}

func (a *adopter) isSet() bool {
	return a.app.Root.At(a.base+"kind").Text() == "ApplicationSet"
}

func (a *adopter) report(code finding.Code, path, message, fix string) {
	a.findings.Add(a.original.Finding(code, path, message, fix))
}

func (a *adopter) adopt() {
	spec := a.base + "spec"
	if a.isSet() {
		spec = a.base + "spec.template.spec"
		a.refuseOverrides()
	}
	a.checkTemplates()
	sources := a.sources(spec)
	if len(sources) == 0 {
		a.report(finding.NotAdoptable, spec, "There is no such source with manifests to render.",
			"Give the app a source, sources or a sourceHydrator, and count --source from 1.")
		return
	}
	owner := a.crdOwner(spec, sources)
	for _, source := range sources {
		a.adoptSource(source, a.optionsFor(source, owner))
	}
	if a.mayBeOverridden() || slices.ContainsFunc(sources, a.mayNeedWebhook) {
		ignoreCABundles(a.app.Root.At(spec))
	}
	// A dry source that has options or a plugin already shows that Argo CD is new enough.
	dry := a.original.Root.At(spec + drySource)
	hasOptions := slices.ContainsFunc(dry.Entries(), func(n *manifest.Node) bool { return isBlock(n.Key) || n.Key == "plugin" })
	if dry.Exists() && !hasOptions {
		a.report(finding.HydratorPlugin, spec+drySource,
			"The dry source now names a plugin. Before 3.3, Argo CD drops that field and hydrates the manifests unconverted.",
			"Check that Argo CD is 3.3 or later.")
	}
}

// drySource leads from an app's spec to what its hydrator renders. The app then syncs the result, and no other source.
const drySource = ".sourceHydrator.drySource"

func (a *adopter) sourcePaths(spec string) []string {
	if a.app.Root.At(spec + drySource).Exists() {
		return []string{spec + drySource}
	}
	var paths []string
	for i := range a.app.Root.At(spec + ".sources").Items() {
		paths = append(paths, spec+".sources."+strconv.Itoa(i))
	}
	if len(paths) == 0 {
		return []string{spec + ".source"}
	}
	return paths
}

// sources returns the paths of the sources to adopt. One that only lends its files to others is not among them.
func (a *adopter) sources(spec string) []string {
	var chosen []string
	for i, path := range a.sourcePaths(spec) {
		source := a.app.Root.At(path)
		onlyLends := source.Get("ref").Text() != "" && source.Get("path").Text() == "" && source.Get("chart").Text() == ""
		if source.Is(manifest.Map) && !onlyLends && (a.Source == 0 || a.Source == i+1) {
			chosen = append(chosen, path)
		}
	}
	return chosen
}

// refuseOverrides finds the places where an ApplicationSet would put a native block back beside the plugin.
func (a *adopter) refuseOverrides() {
	const fix = "Move those options into spec.template, with generator values for what differs."
	for line := range strings.Lines(a.app.Root.At(a.base + "spec.templatePatch").Text()) {
		if key, _, _ := strings.Cut(strings.TrimLeft(line, " -"), ":"); isBlock(key) || key == "sources" {
			a.report(finding.NotAdoptable, a.base+"spec.templatePatch",
				fmt.Sprintf("The patch sets %s, which would clash with the plugin or replace it.", key), fix)
		}
	}
	for path, n := range a.app.Root.At(a.base + "spec.generators").Walk() {
		at := a.base + "spec.generators." + strings.Join(path, ".")
		inSource := strings.HasSuffix(at, ".template.spec.source."+n.Key) || strings.HasSuffix(at, ".template.spec"+drySource+"."+n.Key)
		setsBlock := inSource && isBlock(n.Key)
		if (setsBlock || strings.HasSuffix(at, ".template.spec.sources")) && !n.Empty() {
			a.report(finding.NotAdoptable, at,
				fmt.Sprintf("A generator's template sets %s, which would clash with the plugin or replace it.", n.Key), fix)
		}
	}
}

func isBlock(key string) bool {
	return key == helmSource || key == kustomizeSource || key == directorySource
}

func (a *adopter) adoptSource(path string, options config.Layer) {
	source := a.app.Root.At(path)
	if plugin := source.Get("plugin"); plugin.Exists() && plugin.Get("name").Text() != Name {
		a.report(finding.NotAdoptable, path+".plugin", "The source already uses another plugin, and can have only one.",
			"Pipe that plugin's output through `karpenter-render render -`.")
		return
	}
	var carried []*manifest.Node
	check := &Parameters{}
	for i, block := range source.Entries() {
		if !isBlock(block.Key) {
			continue
		}
		carried = append(carried, a.carry(path+"."+block.Key, block, check)...)
		// The plugin takes the block's place and its comments, but not those that went with its options.
		block.Children = nil
		if source.Get("plugin") == nil {
			source.Children[i] = manifest.NewMap().Named("plugin").Succeed(block)
		}
	}
	source.RemoveFunc(func(n *manifest.Node) bool { return isBlock(n.Key) })

	plugin := source.Ensure("plugin")
	plugin.Default("name", manifest.NewString(Name))
	for _, setting := range options {
		setParameter(plugin, optionNode(setting))
	}
	for _, node := range carried {
		setParameter(plugin, node)
	}
}

func optionNode(setting config.Setting) *manifest.Node {
	if slices.ContainsFunc(config.Table(), func(o config.Option) bool { return o.Name == setting.Name && o.Type == config.List }) {
		return parameterNode(setting.Name, arrayShape, manifest.NewStrings(splitList(setting.Value)...))
	}
	return parameterNode(setting.Name, stringShape, manifest.NewString(setting.Value))
}

func parameterNode(name, shape string, value *manifest.Node) *manifest.Node {
	return manifest.NewMap(manifest.NewString(name).Named("name"), value.Named(shape))
}

// setParameter adds a parameter, or gives the one of that name its value.
func setParameter(plugin, node *manifest.Node) {
	plugin.Default("parameters", manifest.NewList())
	parameters := plugin.Get("parameters")
	value := node.Children[1]
	for _, old := range parameters.Items() {
		if old.Get("name").Equal(node.Get("name")) {
			old.Set(value.Key, value)
			old.RemoveFunc(func(n *manifest.Node) bool { return n.Key != "name" && n.Key != value.Key })
			return
		}
	}
	parameters.Append(node)
}
