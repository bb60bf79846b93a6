package source

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// Flux builds a folder as kustomize-controller does, up to the substitution of variables.
// Besides the objects that mention Karpenter, the build parses Flux's own, ConfigMaps and Secrets.
type Flux struct {
	// Root is the top of the source, from which ignore rules apply.
	Root string `json:"root"`
	// Ignore is the source's spec.ignore.
	Ignore string `json:"ignore"`
	FluxEdits
}

// FluxEdits are the fields of a Flux Kustomization's spec that edit the top kustomization. A post-renderer has some of them.
type FluxEdits struct {
	TargetNamespace         string        `json:"targetNamespace"`
	NamePrefix              string        `json:"namePrefix"`
	NameSuffix              string        `json:"nameSuffix"`
	Patches                 []FluxPatch   `json:"patches"`
	Images                  []types.Image `json:"images"`
	Components              []string      `json:"components"`
	IgnoreMissingComponents bool          `json:"ignoreMissingComponents"`
}

// A FluxPatch is always inline.
type FluxPatch struct {
	Patch  string          `json:"patch"`
	Target *types.Selector `json:"target"`
}

// ReadFluxEdits reads a Kustomization's spec, or a post-renderer's kustomize block.
func ReadFluxEdits(spec *manifest.Node) (FluxEdits, error) {
	var edits FluxEdits
	if !spec.Exists() {
		return edits, nil
	}
	text, err := yaml.Marshal(spec.Data())
	if err == nil {
		err = yaml.Unmarshal(text, &edits)
	}
	if err != nil {
		return edits, err
	}
	// The beta APIs have two more lists. kustomize applies one before patches, and the other after.
	var merges []FluxPatch
	for _, item := range spec.Get("patchesStrategicMerge").Items() {
		if text, err = yaml.Marshal(item.Data()); err != nil {
			return edits, err
		}
		merges = append(merges, FluxPatch{Patch: string(text)})
	}
	edits.Patches = append(merges, edits.Patches...)
	for _, item := range spec.Get("patchesJson6902").Items() {
		var patch FluxPatch
		operations, _ := yaml.Marshal(item.Get("patch").Data()) // the whole spec has been marshalled above
		target, _ := yaml.Marshal(item.Get("target").Data())
		if err := yaml.Unmarshal(target, &patch.Target); err != nil {
			return edits, err
		}
		patch.Patch = string(operations)
		edits.Patches = append(edits.Patches, patch)
	}
	return edits, nil
}

var fluxInputKind = regexp.MustCompile(
	`(?m)^["']?kind["']?: *["']?(ConfigMap|Secret|SealedSecret|ExternalSecret|Application|ApplicationSet)\b`)

// IsFluxInput reports whether a document can steer what Flux delivers.
func IsFluxInput(text string) bool {
	if strings.Contains(text, "kind: CustomResourceDefinition") && strings.Contains(text, "openAPIV3Schema") {
		return false
	}
	return strings.Contains(text, ".fluxcd.io/v") || strings.Contains(text, "fluxcd.controlplane.io/v") ||
		fluxInputKind.MatchString(text)
}

func (r *reader) flux(dir string, settings Flux) error {
	if !r.admits(dir) {
		return nil
	}
	files := newFluxDisk(r.Options, settings)
	top, err := files.kustomization(dir, settings.FluxEdits)
	if err != nil {
		r.fail(finding.BuildFailed.New(fmt.Sprintf("Flux cannot build %s: %v.", filepath.ToSlash(dir), err),
			"Correct it until flux build kustomization succeeds.").At(finding.Position{File: filepath.ToSlash(dir)}), nil)
		return nil
	}
	written := kustomize.File(files, dir)
	name := cmp.Or(written, filepath.Join(dir, konfig.DefaultKustomizationFileName()))
	view := changedDisk{FileSystem: files, changed: map[string][]byte{disk.Real(name): top}}
	options := kustomize.Options{FS: view, Unrestricted: true, Root: r.Build.Root, Wanted: IsFluxInput}
	options.Offline, options.SkipRemote = r.Build.Offline, r.Build.SkipRemote
	if err := r.kustomization(dir, options); err != nil {
		return err
	}
	if r.obstacle != nil && (r.obstacle.Need == kustomize.NeedsHelmFlag || r.obstacle.Need == kustomize.NeedsPlugin) {
		r.broken = true
		r.findings[0].Fix = "Flux runs no plugin and no helmCharts. Use a HelmRelease, or commit the built objects."
	}
	if written == "" {
		r.forget(name, dir)
	}
	return nil
}

// forget moves what was placed in a generated kustomization, which is no file of the user's.
func (r *reader) forget(generated, dir string) {
	for i := range r.findings {
		if r.findings[i].File == generated {
			r.findings[i].Position = finding.Position{File: filepath.ToSlash(dir)}
		}
	}
	for _, p := range r.parts {
		for _, o := range p.objects {
			if o.Position = o.Origin(); o.File == generated {
				o.Position = finding.Position{File: filepath.ToSlash(dir)}
			}
			for _, n := range o.Root.Walk() {
				if n.File == generated {
					n.Position = o.Position
				}
			}
		}
	}
}

// kustomization returns the top kustomization of a folder as Flux rewrites or generates it.
func (d *fluxDisk) kustomization(dir string, edits FluxEdits) ([]byte, error) {
	if !d.IsDir(dir) {
		return nil, errors.New("there is no such folder")
	}
	var k types.Kustomization
	if name := kustomize.File(d, dir); name == "" {
		resources, err := d.scan(d.options.folderAt(dir), ".")
		if err != nil {
			return nil, err
		}
		k.Resources = resources
	} else if data, err := d.readSmall(name); err != nil {
		return nil, err
	} else if err := yaml.Unmarshal(data, &k); err != nil { // unlike kustomize, Flux drops unknown fields here
		return nil, fmt.Errorf("%s: %w", filepath.Base(name), err)
	}
	for _, component := range edits.Components {
		if kustomize.IsRemote(component) || filepath.IsAbs(component) {
			return nil, fmt.Errorf("the component %q is not a relative path", component)
		}
		if !edits.IgnoreMissingComponents || d.Exists(filepath.Join(dir, component)) {
			k.Components = append(k.Components, component)
		}
	}
	edits.apply(&k)
	return yaml.Marshal(k)
}

func (e FluxEdits) apply(k *types.Kustomization) {
	// kustomize refuses an empty kustomization, and Flux does not.
	k.MetaData = cmp.Or(k.MetaData, &types.ObjectMeta{Name: "kustomization"})
	k.SortOptions = cmp.Or(k.SortOptions, &types.SortOptions{Order: types.FIFOSortOrder})
	k.Namespace = cmp.Or(e.TargetNamespace, k.Namespace)
	k.NamePrefix, k.NameSuffix = cmp.Or(e.NamePrefix, k.NamePrefix), cmp.Or(e.NameSuffix, k.NameSuffix)
	for _, patch := range e.Patches {
		k.Patches = append(k.Patches, types.Patch{Patch: patch.Patch, Target: patch.Target})
	}
	for _, image := range e.Images {
		i := slices.IndexFunc(k.Images, func(other types.Image) bool { return other.Name == image.Name })
		if i < 0 {
			k.Images = append(k.Images, image)
			continue
		}
		k.Images[i].NewName = cmp.Or(image.NewName, k.Images[i].NewName)
		if image.NewTag != "" || image.Digest != "" {
			k.Images[i].NewTag, k.Images[i].Digest = image.NewTag, image.Digest
		}
	}
}

// scan lists the resources below a folder that has no kustomization. A subfolder with one is a resource, and is not entered.
func (d *fluxDisk) scan(f folder, below string) ([]string, error) {
	entries, err := f.list()
	if err != nil {
		return nil, Cause(err)
	}
	var resources []string
	for _, entry := range entries {
		name := filepath.Join(below, entry.Name())
		switch path, extension := entry.path, filepath.Ext(name); {
		case entry.ignored:
		case entry.IsDir() && kustomize.File(d, path) == "":
			inner, err := d.scan(entry.enter(), name)
			if err != nil {
				return nil, err
			}
			resources = append(resources, inner...)
		case entry.IsDir(), (extension == ".yaml" || extension == ".yml") && d.Exists(path) && !d.IsDir(path):
			resources = append(resources, "./"+filepath.ToSlash(name))
		}
	}
	return resources, nil
}

// FluxResources returns the files and the kustomizations' folders that a Flux build of a folder starts from.
func (t Tree) FluxResources(dir string, settings Flux) []string {
	files := newFluxDisk(t.w.options, settings)
	if !t.Exists(dir) {
		return nil
	}
	names := []string{"."}
	if kustomize.File(files, dir) == "" {
		names, _ = files.scan(t.w.options.folderAt(dir), ".") // the build reports it
	}
	var paths []string
	for _, name := range slices.Concat(names, settings.Components) {
		paths = append(paths, filepath.ToSlash(filepath.Join(dir, name)))
	}
	return paths
}
