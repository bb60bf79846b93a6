package source

import (
	"bytes"
	"os"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A PodFile is a manifest, a template, a values file or a Terraform file that may describe pods.
type PodFile struct {
	Path string
	// Places says that it names a field that chooses a pod's nodes.
	Places bool
}

// Text reads the file, or gives "" if that fails or it is past the limit on input. The walk has seen to it that it may be read.
func (f PodFile) Text() string {
	if info, err := os.Stat(f.Path); err != nil || info.Size() > manifest.MaxInput {
		return ""
	}
	data, _ := os.ReadFile(f.Path) // the walk has reported a file that cannot be read
	return manifest.Decode(data)
}

// PlacesPods reports whether text names a field that chooses a pod's nodes.
func PlacesPods(text []byte) bool {
	return slices.ContainsFunc(PlacingFields(), func(field string) bool { return bytes.Contains(text, []byte(field)) })
}

// PlacingFields are the starts of those fields' names, in YAML and in Terraform's Kubernetes provider.
func PlacingFields() []string { return []string{"nodeSelector", "node_selector", "toleration"} }

// notePods records a file during the walk, so that it need not be held until the NodePools say whether it matters.
func (w *walk) notePods(path string, text []byte) {
	if !IsManifestName(path) && !IsTemplateName(path) && !terraform.Is(path) {
		return
	}
	if places := PlacesPods(text); places || bytes.Contains(text, []byte("containers")) {
		w.mutex.Lock()
		w.pods = append(w.pods, PodFile{path, places})
		w.mutex.Unlock()
	}
}

// PodFiles returns the files that may describe pods, whether or not they are among Files, in no order. A long one may be there twice.
func (w *Workspace) PodFiles() []PodFile {
	all, _ := w.files() // Files reports the error
	return slices.Clone(all.pods)
}
