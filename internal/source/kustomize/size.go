package kustomize

import (
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// maxLayers is how many kustomizations one build may load. A few that each include the next one twice come to billions.
const maxLayers = 10_000

// A sizeCheck looks at every local layer and file once, so that too much input is refused before kustomize has worked on any of it.
type sizeCheck struct {
	*view
	// counted holds the number of layers in each folder that was seen, and 0 for each file.
	counted map[string]int
	total   budget
}

func (v *view) measure(path string, top types.Kustomization) error {
	// What this reads is read again, and counts then.
	defer func(unread int) { v.unread = unread }(v.unread)
	s := sizeCheck{view: v, counted: map[string]int{}}
	if s.layer(path, top) > maxLayers {
		return v.fail(pastLimit(v.at(path),
			"The build has more than the limit of 10,000 kustomizations, counted each time that they are included.",
			"Include each base fewer times, or split the build."))
	}
	if v.failure != nil {
		return v.failure
	}
	return nil
}

// layer returns the number of layers that a kustomization comes to.
func (s *sizeCheck) layer(kustomization string, k types.Kustomization) int {
	r, dir := referencesOf(k), filepath.Dir(kustomization)
	for _, text := range slices.Concat(r.inline, r.plugins, texts(r.patches)) {
		if past := s.total.admit("", text); past != nil {
			_ = s.fail(&Error{Finding: past.At(s.at(kustomization))})
			return 0
		}
	}
	count := 1
	// A folder of plugins is built twice: to find this tool's config, and by kustomize.
	for _, name := range slices.Concat(r.layers, r.plugins, r.plugins, r.files, texts(r.patches)) {
		if path := within(dir, name); name != "" && s.failure == nil && s.Exists(path) {
			count = min(count+s.path(path), maxLayers+1)
		}
	}
	return count
}

// path skips what cannot be read or is no kustomization. The build says why.
func (s *sizeCheck) path(path string) int {
	resolved := disk.Real(path)
	if count, seen := s.counted[resolved]; seen || s.confine(path) != nil {
		return count
	}
	s.counted[resolved] = 0 // kustomize reports a cycle
	isFolder := s.IsDir(path)
	if isFolder {
		path = File(s.FileSystem, resolved)
	} else if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return 0 // a pipe can be read only once
	}
	if path == "" {
		return 0
	}
	data, err := s.read(path)
	if err != nil {
		return 0
	}
	var problem *finding.Finding
	if isFolder {
		_, problem = screen(&s.total, s.display(path), []byte(manifest.Decode(data)))
	} else {
		problem = s.total.admit(s.display(path), manifest.Decode(data))
	}
	var k types.Kustomization
	if problem != nil {
		_ = s.fail(&Error{Finding: *problem})
	} else if isFolder && k.Unmarshal(data) == nil {
		s.counted[resolved] = s.layer(path, k)
	}
	return s.counted[resolved]
}
