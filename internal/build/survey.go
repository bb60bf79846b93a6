package build

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
)

// maxLayers is how many kustomizations one build may load. A few that each include the next one twice come to billions.
const maxLayers = 10_000

// survey looks at every local layer once, before kustomize loads each as often as it is included.
func (v *view) survey(path string, top types.Kustomization) error {
	v.plain = true
	if v.countLayers(filepath.Dir(path), top, map[string]int{}) > maxLayers {
		return v.fail(pastLimit(v.at(path), "The build has more than the limit of 10,000 kustomizations, counted each time that they are included.",
			"Include each base fewer times, or split the build."))
	}
	if v.failure != nil {
		return v.failure
	}
	return nil
}

func (v *view) countLayers(dir string, k types.Kustomization, counted map[string]int) int {
	r := referencesOf(k)
	v.plain = v.plain && len(k.Configurations)+len(k.Crds)+len(k.BuildMetadata) == 0
	count := 1
	// A folder of plugins is built twice: to find this tool's config, and by kustomize.
	for _, name := range slices.Concat(r.layers, r.plugins, r.plugins) {
		v.plain = v.plain && !v.isRemote(dir, name)
		path := within(dir, name)
		if !v.IsDir(path) {
			continue
		}
		path = v.resolve(path)
		if _, seen := counted[path]; !seen {
			counted[path] = 0 // kustomize reports a cycle
			counted[path] = v.countLayers(path, v.peek(path), counted)
		}
		count = min(count+counted[path], maxLayers+1)
	}
	return count
}

// peek returns a folder's kustomization, which is empty if it cannot be read. The build says why.
func (v *view) peek(dir string) types.Kustomization {
	var k types.Kustomization
	path := File(v.FileSystem, dir)
	if path == "" || v.confine(dir) != nil {
		return k
	}
	data, err := v.read(path)
	if err == nil {
		_, err = v.parse(path, data)
	}
	if err == nil {
		_ = k.Unmarshal(data)
	}
	return k
}
