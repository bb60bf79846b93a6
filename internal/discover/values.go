package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// A Value is one that the controller's chart is given: a key at any depth of a values map, or a
// parameter such as --set takes.
type Value struct {
	// Name is the dotted path, such as settings.clusterName.
	Name string
	File *outline.File
	// Node is where the name is written, and Content is what it is set to. In a map they are the same.
	Node, Content *manifest.Node
	// Scope is shared by the values of one map, or by the parameters of one release.
	Scope *manifest.Node
	// Guessed says that a chart of the user's own may be what reads the value.
	Guessed bool
	// InKey says that a parameter's name is the key of its Content, and Node only stands for that.
	InKey bool
}

// IsParameter reports whether the whole dotted name is written in one place.
func (v Value) IsParameter() bool { return v.Node != v.Content }

// Values returns the values of the controller's chart. They are recognised by the release that
// holds or names them, by the key that an umbrella chart has them under, or else by their look.
func (s *Installs) Values() []Value {
	owners := s.owners()
	var values []Value
	for _, f := range s.Files {
		for m, above := range f.Maps() {
			o := owners[m]
			switch {
			case len(above) > 0 && m.Key == "karpenter" && o == unknown:
				o = controller
			case o == unknown && (hasOwnSettings(m) || len(above) == 0 && isNamedValuesFile(f, m)):
				o = controller
			}
			if o == controller || o == localChart && hasOwnSettings(m) {
				values = append(values, valuesIn(Value{File: f, Scope: m, Guessed: o == localChart}, m)...)
			}
		}
	}
	for _, r := range s.releases {
		values = append(values, r.parameters()...)
	}
	return values
}

// owners says whose values a map holds, where a release or a Chart.yaml shows that.
func (s *Installs) owners() map[*manifest.Node]owner {
	owners := map[*manifest.Node]owner{}
	for _, f := range s.Files {
		if chart := s.byPath[path.Join(path.Dir(f.Path), "Chart.yaml")]; chart != nil && chart != f {
			s.markChartValues(owners, chart, f)
		}
	}
	for _, r := range s.releases {
		for _, m := range s.valueMaps(r) {
			owners[m] = max(owners[m], r.owner)
		}
	}
	return owners
}

// markChartValues reads a file beside a Chart.yaml as that chart's own values, with the
// controller's under the name of its dependency.
func (s *Installs) markChartValues(owners map[*manifest.Node]owner, chart, f *outline.File) {
	for _, root := range f.Roots {
		owners[root] = otherChart
		if nested := root.Get("karpenter"); nested != nil {
			owners[nested] = localChart
		}
		for _, r := range s.controllers[path.Dir(chart.Path)] {
			if nested := root.Get(cmp.Or(r.Get("alias"), r.Get("name")).Text()); nested != nil {
				owners[nested] = controller
			}
		}
	}
}

// valueMaps returns the maps that a release holds, and those in the files and ConfigMaps that it names.
func (s *Installs) valueMaps(r chartRelease) []*manifest.Node {
	var found []*manifest.Node
	for _, key := range []string{
		"values", "valuesInline", "valuesContent", "valuesFile", "additionalValuesFiles", "helm.values", "helm.valuesObject", "helm.valueFiles",
	} {
		for _, item := range outline.Flatten(cmp.Or(r.At(key), r.pluginParameter(key))) {
			for _, n := range outline.Flatten(s.resolve(r.file, item)) {
				if n.Is(manifest.Map) {
					found = append(found, n)
				} else if f := s.named(r, n.Value); f != nil {
					found = append(found, f.Roots...)
				}
			}
		}
	}
	for _, source := range r.Get("valuesFrom").Items() {
		found = append(found, s.configMapValues(source)...)
	}
	return found
}

// pluginParameter returns an option of Argo CD's helm block from where an adopted app has it, or nil.
func (r chartRelease) pluginParameter(name string) *manifest.Node {
	for _, parameter := range r.At("plugin.parameters").Items() {
		if parameter.Get("name").Text() == name {
			return cmp.Or(parameter.Get("string"), parameter.Get("array"), parameter.Get("map"))
		}
	}
	return nil
}

var leadingVariable = regexp.MustCompile(`^\$[^/]*/`)

// named finds a values file. Argo CD's paths start at a source or at the top of the repository,
// which need not be the working folder; all others start at the file that has them.
func (s *Installs) named(r chartRelease, name string) *outline.File {
	name = leadingVariable.ReplaceAllString(name, "")
	if r.Get("repoURL") == nil {
		if f := s.byPath[path.Join(path.Dir(r.file.Path), name)]; f != nil {
			return f
		}
	}
	name = strings.TrimPrefix(path.Join(r.Get("path").Text(), name), "/")
	if f := s.byPath[name]; f != nil && r.Get("repoURL") == nil {
		return f
	}
	for _, f := range s.byBase[path.Base(name)] {
		if strings.Contains(name, "/") && strings.HasSuffix("/"+f.Path, "/"+name) {
			return f
		}
	}
	return nil
}

// configMapValues follows an entry of Flux's valuesFrom.
func (s *Installs) configMapValues(source *manifest.Node) []*manifest.Node {
	var found []*manifest.Node
	for _, root := range s.objects[finding.Resource{Kind: source.Get("kind").Text(), Name: source.Get("name").Text()}] {
		data := cmp.Or(root.Get("stringData"), root.Get("data"))
		found = append(found, outline.Flatten(data.Get(cmp.Or(source.Get("valuesKey").Text(), "values.yaml")))...)
	}
	return found
}

// hasOwnSettings reports whether a map has a setting that no other chart is known to have.
func hasOwnSettings(m *manifest.Node) bool {
	settings := m.Get("settings")
	return settings != nil && slices.ContainsFunc([]string{
		"interruptionQueue", "aws.interruptionQueueName", "aws.defaultInstanceProfile", "aws.enablePodENI", "aws.enableENILimitedPodDensity",
		"aws.vmMemoryOverheadPercent", "featureGates.driftEnabled", "featureGates.spotToSpotConsolidation", "batchIdleDuration",
	}, func(name string) bool { return settings.At(name) != nil })
}

var valuesFileName = regexp.MustCompile(`(^|/)(values[._/-]karpenter|karpenter[._-](helm[._-])?values|karpenter/([^/]*[._-])?values)` +
	`([._-][^/]*)$`)

// isNamedValuesFile reports whether a file's name says that it is the controller's values.
func isNamedValuesFile(f *outline.File, root *manifest.Node) bool {
	hasCluster := root.At("settings.clusterName") != nil || root.At("settings.aws.clusterName") != nil
	return root.Get("kind") == nil && (valuesFileName.MatchString(f.Path) || hasCluster && strings.Contains(f.Path, "karpenter"))
}

func valuesIn(parent Value, m *manifest.Node) []Value {
	var values []Value
	for _, entry := range m.Entries() {
		v := parent
		v.Name, v.Node, v.Content = strings.TrimPrefix(parent.Name+"."+entry.Key, "."), entry, entry
		values = append(append(values, v), valuesIn(v, entry)...)
	}
	return values
}

// parameters returns what a release sets by dotted name, directly or through an umbrella chart.
func (r chartRelease) parameters() []Value {
	var values []Value
	for _, name := range r.parameterNames() {
		dotted, nested := strings.CutPrefix(name.Node.Value, "karpenter.")
		if nested || r.owner == controller {
			name.Name = dotted
			values = append(values, name)
		}
	}
	return values
}

func (r chartRelease) parameterNames() []Value {
	var names []Value
	for _, entry := range slices.Concat(r.Entries(), r.Get("helm").Entries()) {
		if entry.Key != "parameters" && entry.Key != "fileParameters" && !strings.HasPrefix(entry.Key, "set") {
			continue
		}
		for _, item := range outline.Flatten(entry) {
			if name := item.Get("name"); name != nil {
				names = append(names, Value{File: r.file, Scope: r.Node, Node: name, Content: item.Get("value")})
			}
		}
	}
	for _, option := range []string{"helm.parameters", "helm.stringParameters", "helm.fileParameters"} {
		for _, entry := range r.pluginParameter(option).Entries() {
			name := manifest.NewString(entry.Key)
			name.Position = entry.Position
			names = append(names, Value{File: r.file, Scope: r.Node, Node: name, Content: entry, InKey: true})
		}
	}
	return names
}

// IsParameter reports whether a release of a known chart, whoever's, has a parameter on a line.
func (s *Installs) IsParameter(f *outline.File, line int) bool {
	return s.parameterLines[finding.Position{File: f.Path, Line: line}]
}
