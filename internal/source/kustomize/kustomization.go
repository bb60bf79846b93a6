package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// rewrite returns a kustomization as the build is to see it.
func (v *view) rewrite(path string, data []byte) ([]byte, error) {
	if _, err := v.parse(path, data); err != nil {
		return nil, err
	}
	var k types.Kustomization
	if k.Unmarshal(data) != nil {
		return data, nil // kustomize reports it in its own words
	}
	isTop := filepath.Dir(path) == v.top && !v.started
	v.started = true
	edited := isTop && v.Edit != nil
	if edited {
		if err := v.Edit(&k); err != nil {
			return nil, v.fail(refusal(v.at(path), fmt.Sprintf("The kustomize options cannot be applied: %v.", err), "Correct the options."))
		}
	}
	edited = v.SkipRemote && v.dropRemote(path, &k) || edited
	if isTop {
		if err := v.measure(path, k); err != nil {
			return nil, err
		}
	}
	if err := v.checkReferences(path, referencesOf(k)); err != nil {
		return nil, err
	}
	configs := len(v.configs)
	for _, plugins := range []*[]string{&k.Generators, &k.Transformers, &k.Validators} {
		var err error
		if *plugins, err = v.hideOurs(path, *plugins); err != nil {
			return nil, err
		}
	}
	hidden := len(v.configs) > configs
	if hidden && !isTop {
		v.innerConfig = v.configs[configs]
	}
	v.note(&k)
	v.layers = append(v.layers, layerFile{filepath.Dir(path), k})
	if !edited && !hidden {
		return data, nil
	}
	// kustomize refuses an empty kustomization, which is what one with only our transformer becomes.
	k.MetaData = cmp.Or(k.MetaData, &types.ObjectMeta{Name: "kustomization"})
	return yaml.Marshal(k)
}

func (v *view) at(path string) finding.Position {
	return finding.Position{File: v.display(path)}
}

func (v *view) note(k *types.Kustomization) {
	v.customSchema = v.customSchema || len(k.OpenAPI) > 0
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // deprecated, and still in use
		if patch.Target != nil {
			v.targets = append(v.targets, patch.Target)
		}
	}
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// hideOurs takes this tool's config out of a list of plugins, and refuses any other function.
func (v *view) hideOurs(path string, entries []string) ([]string, error) {
	var kept []string
	for _, entry := range entries {
		plugins, err := v.plugins(path, entry)
		if err != nil {
			return nil, err
		}
		var others []*manifest.Object
		for _, o := range plugins {
			if isOurs(o.Parsed()) {
				v.configs = append(v.configs, asConfigObject(o))
			} else if err := v.checkPlugin(path, o); err != nil {
				return nil, err
			} else {
				others = append(others, o)
			}
		}
		if len(others) < len(plugins) {
			inline, err := manifest.Print(slices.DeleteFunc(others, (*manifest.Object).Blank))
			if err != nil {
				return nil, err
			}
			entry = string(inline)
		}
		if entry != "" {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}

// plugins reads one entry: inline YAML, a file or a folder. What it cannot read is left to kustomize.
func (v *view) plugins(kustomization, entry string) ([]*manifest.Object, error) {
	path := within(filepath.Dir(kustomization), entry)
	data := []byte(entry)
	switch {
	case !v.Exists(path):
		path = kustomization
	case v.IsDir(path):
		if slices.Contains(v.building, path) {
			return nil, nil
		}
		v.building = append(v.building, path)
		defer func() { v.building = v.building[:len(v.building)-1] }()
		resources, err := v.run(path)
		if err != nil {
			return nil, err
		}
		return v.objectsOf(path, resources)
	default:
		var err error
		if data, err = v.read(path); err != nil {
			return nil, err
		}
	}
	file, err := v.parse(path, []byte(manifest.Decode(data)))
	if err != nil {
		return nil, err
	}
	if path == kustomization {
		for _, o := range file.Objects {
			o.Relocate(v.display(path))
		}
	}
	return file.Objects, nil
}

func functionOf(o *manifest.Object) string {
	return cmp.Or(o.Annotation("config.kubernetes.io/function").Text(), o.Annotation("config.k8s.io/function").Text())
}

func isOurs(o *manifest.Object) bool {
	return config.IsObject(o) || o.Kind() == "ConfigMap" && strings.Contains(functionOf(o), "karpenter-render")
}

func asConfigObject(o *manifest.Object) *manifest.Object {
	if config.IsObject(o) {
		return o
	}
	typed := o.Edit()
	typed.Root.Get("apiVersion").SetText(config.APIVersion)
	typed.Root.Get("kind").SetText(config.Kind)
	typed.Root.Move("data", "spec")
	return typed
}

func (v *view) checkPlugin(kustomization string, o *manifest.Object) error {
	if functionOf(o) != "" || o.Kind() != "" && o.APIVersion() != "builtin" {
		f := o.Finding(finding.BuildFailed, "", "The kustomization names another function or plugin, and none is ever run here.",
			"Pipe kustomize build, with its plugin flags, into karpenter-render render -.")
		cause := fmt.Sprintf("it needs the plugin %s, and none is run here", f.Resource)
		return v.fail(&Error{Finding: f, Obstacle: &Obstacle{NeedsPlugin, cause}})
	}
	text, err := o.YAML()
	if err != nil {
		return err
	}
	for _, named := range pluginReferences(text) {
		if err := v.checkReferences(kustomization, named); err != nil {
			return err
		}
	}
	return nil
}

// checkLayering refuses a patch that waits for an inner layer's transformer to convert its target.
// With the transformer hidden it would match nothing, silently.
func (v *view) checkLayering(objects []*manifest.Object) error {
	if v.innerConfig == nil {
		return nil
	}
	for _, target := range v.targets {
		matches := func(o *manifest.Object) bool {
			return o.Kind() == target.Kind && cmp.Or(target.Version, o.Version()) == o.Version()
		}
		if (target.Kind == karpenter.NodePool || target.Kind == karpenter.EC2NodeClass) && !slices.ContainsFunc(objects, matches) {
			return &Error{Finding: v.innerConfig.Finding(finding.BuildFailed, "",
				fmt.Sprintf("An outer layer patches the %s that this transformer would make, but here the migration runs after the whole build.",
					target.Kind),
				"Run migrate on the base, or move the transformer to the outermost layer and patch the old objects.")}
		}
	}
	return nil
}
