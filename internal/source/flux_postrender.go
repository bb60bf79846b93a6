package source

import (
	"errors"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// PostRender applies one of a HelmRelease's post-renderers to a chart's objects, which are not changed.
func PostRender(objects []*manifest.Object, renderer FluxEdits) ([]*manifest.Object, error) {
	const dir, resources = "/post-renderer", "chart.yaml"
	objects = slices.DeleteFunc(slices.Clone(objects), (*manifest.Object).Blank)
	k := types.Kustomization{Resources: []string{resources}}
	FluxEdits{Patches: renderer.Patches, Images: renderer.Images}.apply(&k)
	top, topErr := yaml.Marshal(k)
	text, textErr := manifest.Print(objects)
	files := filesys.MakeFsInMemory()
	err := errors.Join(topErr, textErr,
		files.WriteFile(filepath.Join(dir, konfig.DefaultKustomizationFileName()), top), files.WriteFile(filepath.Join(dir, resources), text))
	if err != nil || len(objects) == 0 {
		return nil, err
	}
	rendered, err := kustomize.Kustomization(dir, kustomize.Options{FS: files, Offline: true})
	if err != nil {
		return nil, err
	}
	// The build has placed each object at the line of the printed text that it came from.
	byLine := map[int]*manifest.Object{}
	if printed := manifest.Parse(resources, text).Objects; len(printed) == len(objects) {
		for i, o := range printed {
			byLine[o.Line] = objects[i]
		}
	}
	for i, o := range rendered {
		if before := byLine[o.Origin().Line]; before != nil && o.Root != nil {
			rendered[i] = Rebuilt(before, o.Root)
		} else {
			o.Relocate(objects[0].File, &manifest.Object{Position: objects[0].Position})
		}
	}
	return rendered, nil
}
