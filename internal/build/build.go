// Package build runs kustomize in process, and gives what `kustomize build` would.
//
// No function is ever run. This tool's own transformer is hidden from the build and handed back
// as a config object, and a kustomization that names any other function is refused.
package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Options are the flags of `kustomize build`, and the limits that a host sets.
type Options struct {
	// FS is the disk if nil.
	FS filesys.FileSystem
	// Unrestricted is --load-restrictor LoadRestrictionsNone.
	Unrestricted bool
	// Helm is --enable-helm, to which KubeVersion and APIVersions are passed.
	Helm        bool
	KubeVersion string
	APIVersions []string
	// Root, if set, is a folder that no read may leave.
	Root string
	// Offline refuses remote bases and files.
	Offline bool
	// Edit changes the top kustomization, in memory.
	Edit func(*types.Kustomization) error
}

// File returns the kustomization in a folder, or "" if there is none.
func File(fs filesys.FileSystem, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(dir, name); fs.Exists(path) && !fs.IsDir(path) {
			return path
		}
	}
	return ""
}

// IsKustomization reports whether a file has one of the names that kustomize looks for.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// An Error is a kustomization that does not build.
type Error struct{ finding.Finding }

func (e *Error) Error() string { return e.Message }

// serial guards kustomize's OpenAPI schema, which is process-wide.
var serial sync.Mutex

// Kustomization builds a folder. The objects include the config of this tool's transformer, if the
// build names it. The error is always an *Error.
func Kustomization(dir string, options Options) ([]*manifest.Object, error) {
	serial.Lock()
	defer serial.Unlock()
	defer muteDeprecations()()
	v := newView(dir, options)
	file := cmp.Or(File(v.FileSystem, dir), dir)
	objects, err := v.build(dir)
	if v.customSchema {
		openapi.ResetOpenAPI()
	}
	if err == nil {
		err = v.checkLayering(objects)
	}
	// kustomize flattens errors into text, so the view keeps its own.
	if failure := v.failure; failure != nil || errors.As(err, &failure) {
		return nil, failure
	} else if err != nil {
		return nil, buildError(file, err)
	}
	for _, o := range objects {
		o.Relocate(file, v.sourcesOf(o)...)
	}
	return append(objects, v.configs...), nil
}

// muteDeprecations hides the notices that kustomize prints on the process's stderr for each old
// field in each layer. It has no setting for them, and they would bury the findings.
func muteDeprecations() (restore func()) {
	stderr := os.Stderr
	os.Stderr = nil // a nil *os.File refuses writes
	return func() { os.Stderr = stderr }
}

func (v *view) build(dir string) (objects []*manifest.Object, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize cannot read its input: %v", cause)
		}
	}()
	settings := krusty.MakeDefaultOptions()
	settings.Reorder = krusty.ReorderOptionUnspecified
	if v.Unrestricted {
		settings.LoadRestrictions = types.LoadRestrictionsNone
	}
	settings.PluginConfig.HelmConfig = types.HelmConfig{Enabled: v.Helm, Command: "helm", KubeVersion: v.KubeVersion, ApiVersions: v.APIVersions}
	resources, err := krusty.MakeKustomizer(settings).Run(v, dir)
	if err != nil {
		return nil, err
	}
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	return manifest.Parse(dir, text).Objects, nil
}

func buildError(file string, err error) *Error {
	message := strings.Join(strings.Fields(err.Error()), " ")
	fix := "Mend it until kustomize build succeeds."
	switch {
	case strings.Contains(message, "security; file"):
		fix = "Move the file below its kustomization, or set the load restrictor to LoadRestrictionsNone."
	case strings.Contains(message, "--enable-helm"):
		fix = "Enable Helm, as with --enable-helm."
	}
	return refusal(finding.Position{File: file}, "The kustomization does not build: "+message+".", fix)
}

func refusal(at finding.Position, message, fix string) *Error {
	return &Error{finding.BuildFailed.New(message, fix).At(at)}
}

// sourcesOf finds the files' objects that a built one came from. A prefix or suffix hides the
// name, so the longest one that it contains is taken.
func (v *view) sourcesOf(o *manifest.Object) []*manifest.Object {
	written := v.written[o.Kind()]
	if exact := written[o.Name()]; exact != nil {
		return exact
	}
	best := ""
	for name := range written {
		if strings.Contains(o.Name(), name) && cmp.Or(len(name)-len(best), strings.Compare(name, best)) > 0 {
			best = name
		}
	}
	return written[best]
}
