package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// references are all that a kustomization or a builtin plugin makes kustomize read.
type references struct {
	// layers are files, folders or remote bases. Plugins are those too, or else inline YAML.
	layers, plugins []string
	// files are parsed as YAML, and data is a generator's.
	files, data []string
	inline      []string
	// definitions are those of the files that are under crds.
	definitions []string
	// patches are files or inline YAML.
	patches []types.PatchStrategicMerge
	charts  []helmChart
}

func referencesOf(k types.Kustomization) references {
	k.ConfigMapGenerator, k.SecretGenerator = slices.Clone(k.ConfigMapGenerator), slices.Clone(k.SecretGenerator)
	k.FixKustomization()
	r := references{
		layers:      slices.Concat(k.Resources, k.Components),
		plugins:     slices.Concat(k.Generators, k.Transformers, k.Validators),
		files:       slices.Concat(k.Crds, k.Configurations, []string{k.OpenAPI["path"]}),
		definitions: k.Crds,
		patches:     k.PatchesStrategicMerge, //nolint:staticcheck // deprecated, and still in use
	}
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // as above
		r.files, r.inline = append(r.files, patch.Path), append(r.inline, patch.Patch)
	}
	r.addReplacements(k.Replacements)
	for _, generator := range k.ConfigMapGenerator {
		r.addData(generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		r.addData(generator.KvPairSources)
	}
	for _, chart := range k.HelmCharts {
		chart.Namespace = cmp.Or(chart.Namespace, k.Namespace)
		r.charts = append(r.charts, helmChart{*cmp.Or(k.HelmGlobals, &types.HelmGlobals{}), chart})
	}
	return r
}

// pluginReferences reads builtin plugins as kustomize does: with lists opened, and keys in any case.
// What it cannot read, kustomize cannot either.
func pluginReferences(text string) []references {
	plugins, _ := provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes([]byte(text))
	var all []references
	for _, plugin := range plugins {
		if config, err := plugin.AsYAML(); err == nil {
			all = append(all, builtinReferences(plugin.GetKind(), config))
		}
	}
	return all
}

func builtinReferences(kind string, config []byte) references {
	var r references
	switch kind {
	case "HelmChartInflationGenerator":
		r.charts = []helmChart{decode[helmChart](config)}
	case "ConfigMapGenerator", "SecretGenerator":
		r.addData(decode[types.KvPairSources](config))
	case "PatchTransformer":
		c := decode[struct{ Path, Patch string }](config)
		r.files, r.inline = []string{c.Path}, []string{c.Patch}
	case "PatchJson6902Transformer":
		c := decode[struct{ Path, JSONOp string }](config)
		r.files, r.inline = []string{c.Path}, []string{c.JSONOp}
	case "PatchStrategicMergeTransformer":
		c := decode[struct {
			Paths   []types.PatchStrategicMerge
			Patches string
		}](config)
		r.patches, r.inline = c.Paths, []string{c.Patches}
	case "ReplacementTransformer":
		r.addReplacements(decode[struct{ Replacements []types.ReplacementField }](config).Replacements)
	case "ValueAddTransformer":
		r.files = []string{decode[struct{ TargetFilePath string }](config).TargetFilePath}
	}
	return r
}

// decode leaves a config that does not fit its plugin for kustomize to report.
func decode[Config any](config []byte) Config {
	var c Config
	_ = yaml.Unmarshal(config, &c)
	return c
}

func (r *references) addReplacements(replacements []types.ReplacementField) {
	for _, replacement := range replacements {
		r.files = append(r.files, replacement.Path)
	}
}

func (r *references) addData(sources types.KvPairSources) {
	r.data = append(r.data, sources.EnvSources...)
	for _, source := range sources.FileSources {
		// A key may stand before the path.
		r.data = append(r.data, source[strings.Index(source, "=")+1:])
	}
}

// checkReferences guards what does not come through ReadFile: inline YAML, and the reads of git, HTTP and helm.
func (v *view) checkReferences(kustomization string, r references) error {
	for _, text := range slices.Concat(r.inline, r.plugins, texts(r.patches)) {
		if _, problem := screen(&v.budget, "", []byte(text)); problem != nil {
			return v.fail(&Error{Finding: problem.At(v.at(kustomization))})
		}
	}
	for _, name := range slices.Concat(r.layers, r.files, oneLiners(r.plugins), oneLiners(texts(r.patches))) {
		if err := v.checkName(kustomization, name, asYAML); err != nil {
			return err
		}
	}
	for _, name := range r.definitions {
		v.uses[disk.Real(within(filepath.Dir(kustomization), name))] |= asDefinitions
	}
	for _, name := range r.data {
		if err := v.checkName(kustomization, name, asData); err != nil {
			return err
		}
	}
	for _, name := range r.plugins {
		if v.Root != "" && v.isRemote(filepath.Dir(kustomization), name) {
			return v.fail(refusal(v.at(kustomization), fmt.Sprintf("The plugin config %s is remote, so what it reads cannot be checked.", name),
				"Copy it into the repository."))
		}
	}
	for _, chart := range r.charts {
		if err := v.checkChart(kustomization, chart); err != nil {
			return err
		}
	}
	return nil
}

func texts(patches []types.PatchStrategicMerge) []string {
	var all []string
	for _, patch := range patches {
		all = append(all, string(patch))
	}
	return all
}

// oneLiners leaves out the entries that are inline YAML. kustomize would still take a URL with a line break for a URL.
func oneLiners(entries []string) []string {
	var names []string
	for _, entry := range entries {
		isInline := strings.Contains(entry, "\n") && strings.Contains(entry, ": ") && !hasScheme.MatchString(entry)
		if !isInline {
			names = append(names, entry)
		}
	}
	return names
}

// The starts of the names that kustomize downloads or clones.
var (
	hasScheme  = regexp.MustCompile(`(?i)^(git::)?[a-z]+://`)
	fileScheme = regexp.MustCompile(`(?i)^(git::)?file://`)
	gitAddress = regexp.MustCompile(`(?i)^(git::)?(github\.com[/:]|[a-z][a-z0-9-]*@)`)
)

// IsRemote reports whether kustomize downloads or clones a name that is no local file's.
func IsRemote(name string) bool {
	return hasScheme.MatchString(name) || gitAddress.MatchString(name)
}

func (v *view) isRemote(dir, name string) bool {
	return hasScheme.MatchString(name) || gitAddress.MatchString(name) && !v.Exists(within(dir, name))
}

func (v *view) checkName(kustomization, name string, how use) error {
	dir := filepath.Dir(kustomization)
	remote := v.isRemote(dir, name)
	switch {
	case name == "":
		return nil
	case v.Root != "" && fileScheme.MatchString(name):
		return v.fail(refusal(v.at(kustomization), fmt.Sprintf("The source %s leads outside the repository.", name), insideFix))
	case v.Offline && remote:
		return v.fail(refusal(v.at(kustomization), fmt.Sprintf("The source %s is remote, and this run is offline.", name), onlineFix).
			lacking(NeedsNetwork, fmt.Sprintf("%s has a remote resource, which is not fetched", filepath.ToSlash(v.display(kustomization)))))
	}
	// kustomize tries every name as a path, so even one that looks remote is confined.
	v.hasRemote = v.hasRemote || remote
	v.uses[disk.Real(within(dir, name))] |= how
	return v.confine(within(dir, name))
}

const onlineFix = "Copy it into the repository, or go online."
