package argocd

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A Source is one source of an Application, read as Argo CD or this plugin would read it.
type Source struct {
	// Spec has a chart's inline values and parameters, and none of its files.
	Spec source.Spec
	// ValueFiles and FileParameters name files from the source's folder, from the top after a /, or from another source after $NAME/.
	ValueFiles              []string
	IgnoreMissingValueFiles bool
	FileParameters          map[string]string
	// Plugin is the plugin that it names, and Options are what it gives this one.
	Plugin  Plugin
	Options config.Layer
}

// A Plugin says which plugin a source names.
type Plugin int

// The plugins that matter.
const (
	NoPlugin Plugin = iota
	ThisPlugin
	OtherPlugin
)

// withoutEffect are the native options that the plugin cannot honour, and that change no object where Argo CD renders.
var withoutEffect = []string{"helm.passCredentials", "helm.version", "kustomize.version", "directory.jsonnet"}

// ReadSource reads a source whose folder is dir, in the repository at top. For a chart from a registry, both are empty.
// The findings are about options that Argo CD or the plugin would refuse.
func ReadSource(written *manifest.Node, top, dir string, env Environment) (Source, finding.List) {
	l := &loader{App: App{Dir: dir, Env: env, Offline: true}, Parameters: &Parameters{}}
	l.checkout = checkout{root: disk.Real(top), app: disk.Real(dir)}
	s := Source{Plugin: pluginOf(written)}
	if s.Plugin == ThisPlugin {
		encoded, _ := json.Marshal(written.At("plugin.parameters").Data()) // it was read from YAML
		l.Parameters, l.findings = Decode(string(encoded))
	} else {
		l.takeBlocks(written)
	}
	s.Spec.Path, s.Options = dir, l.Options
	kind := helmSource
	if dir != "" {
		kind = cmp.Or(l.source, detect(dir))
	}
	switch kind {
	case helmSource:
		s.Spec.Helm, s.IgnoreMissingValueFiles = new(l.inlineChartOptions()), l.helm.ignoreMissingValueFiles
		for _, name := range l.helm.valueFiles {
			s.ValueFiles = append(s.ValueFiles, env.expandFile(name))
		}
		s.FileParameters = map[string]string{}
		for key, name := range l.helm.fileParameters {
			s.FileParameters[key] = env.expandFile(name)
		}
	case kustomizeSource:
		s.Spec.Kustomize = l.kustomizeSpec(buildOptions{passesCapabilities: true})
	default:
		s.Spec.Directory = new(l.directory)
		// Plugins that substitute text, such as argocd-vault-plugin, read every subfolder.
		s.Spec.Directory.Recurse = s.Spec.Directory.Recurse || s.Plugin == OtherPlugin
	}
	return s, l.findings
}

// pluginOf allows for the version that Argo CD appends to a plugin's name.
func pluginOf(written *manifest.Node) Plugin {
	switch plugin := written.Get("plugin"); {
	case !plugin.Exists():
		return NoPlugin
	case strings.HasPrefix(plugin.Get("name").Text(), Name):
		return ThisPlugin
	}
	return OtherPlugin
}

// takeBlocks reads the helm, kustomize or directory block as the parameters that adopt would turn it into.
func (l *loader) takeBlocks(written *manifest.Node) {
	holder := manifest.New(written)
	a := adopter{app: holder, original: holder}
	for _, block := range written.Clone().Entries() {
		if !isBlock(block.Key) || !block.Exists() {
			continue
		}
		// Only here may a file be another source's.
		for _, name := range block.Take("valueFiles").Items() {
			l.helm.valueFiles = append(l.helm.valueFiles, name.Text())
		}
		l.helm.fileParameters = map[string]string{}
		for _, parameter := range block.Take("fileParameters").Items() {
			l.helm.fileParameters[parameter.Get("name").Text()] = parameter.Get("path").Text()
		}
		// The API server drops an option that it does not know.
		block.RemoveFunc(func(option *manifest.Node) bool {
			name := block.Key + "." + option.Key
			_, known := l.lookUp(name)
			return !known || slices.Contains(withoutEffect, name)
		})
		a.carry(block.Key, block, l.Parameters)
		// Argo CD drops a directory block that holds only defaults.
		if block.Key != directorySource {
			l.source = block.Key
		}
	}
	l.findings.Add(a.findings...)
}

// expandFile is expand for a file's name, which may start with another source's.
func (env Environment) expandFile(name string) string {
	if ref, rest, _ := strings.Cut(name, "/"); ownFile(ref) != nil {
		return ref + "/" + env.expand(rest)
	}
	return env.expand(name)
}
