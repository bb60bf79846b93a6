// Package kustomize runs kustomize in process, and gives what `kustomize build` would.
//
// No function is ever run. This tool's own transformer is hidden from the build and handed back
// as a config object, and a kustomization that names any other function is refused.
package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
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
	// SkipRemote builds without the remote resources and charts, each of which is given to Skipped.
	SkipRemote bool
	Skipped    func(Remote)
	// Edit changes the top kustomization, in memory.
	Edit func(*types.Kustomization) error
	// Wanted, if set, chooses by their text the documents to parse and place besides those that mention Karpenter.
	Wanted func(text string) bool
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
type Error struct {
	finding.Finding
	// Obstacle is nil if the kustomization is broken.
	Obstacle *Obstacle
}

func (e *Error) Error() string { return e.Message }

// serial guards kustomize's OpenAPI schema, which is process-wide. Even a build that sets none
// fills it on first use, while others read it without a lock.
var serial sync.Mutex

// maxCopied is what the copy operations of one JSON patch may add, in bytes. Each can double an object.
const maxCopied = 2 << 20

// Kustomization builds a folder. The objects include the config of this tool's transformer, if the
// build names it. The error is always an *Error.
func Kustomization(dir string, options Options) ([]*manifest.Object, error) {
	v := newView(dir, options)
	file := cmp.Or(File(v.FileSystem, dir), dir)
	var objects []*manifest.Object
	resources, err := v.runAlone(dir)
	if err == nil {
		objects, err = v.objectsOf(dir, resources)
	}
	if err == nil {
		err = v.checkLayering(objects)
	}
	if err != nil || v.failure != nil {
		return nil, v.explain(file, err)
	}
	v.place(file, objects)
	return append(objects, v.configs...), nil
}

func (v *view) runAlone(dir string) (resmap.ResMap, error) {
	serial.Lock()
	defer serial.Unlock()
	jsonpatch.AccumulatedCopySizeLimit = maxCopied
	resources, err := v.run(dir)
	if v.customSchema {
		openapi.ResetOpenAPI()
	}
	return resources, err
}

func (v *view) run(dir string) (resources resmap.ResMap, err error) {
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
	settings.PluginConfig.HelmConfig = types.HelmConfig{
		Enabled: v.Helm, Command: "helm", KubeVersion: v.KubeVersion, ApiVersions: v.APIVersions,
	}
	return krusty.MakeKustomizer(settings).Run(v, dir)
}

func (v *view) objectsOf(dir string, resources resmap.ResMap) ([]*manifest.Object, error) {
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	objects := manifest.Parse(dir, text).Objects
	v.parseWanted(objects)
	return objects, nil
}

func (v *view) parseWanted(objects []*manifest.Object) {
	if v.Wanted == nil {
		return
	}
	for _, o := range objects {
		if text, err := o.YAML(); err == nil && v.Wanted(text) {
			o.Parsed()
		}
	}
}

func buildError(file string, err error) *Error {
	if _, ok := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); ok {
		return pastLimit(finding.Position{File: file},
			"The copy operations of a JSON patch add more than the limit of 2 MiB to an object.", "Copy less.")
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	return refusal(finding.Position{File: file}, "The kustomization does not build: "+message+".",
		"Correct it until kustomize build succeeds.")
}

// explain gives a failed build its cause. kustomize flattens errors into text, so the view keeps its own.
func (v *view) explain(file string, err error) *Error {
	failure, isOurs := v.failure, true
	if failure == nil {
		failure, isOurs = errors.AsType[*Error](err)
	}
	if !isOurs {
		failure = buildError(file, err)
		failure.Message = v.withoutSecrets(failure.Message)
	}
	if failure.Code != finding.BuildFailed {
		return failure
	}
	failure.Obstacle = v.obstacle(failure)
	switch {
	case isOurs || failure.Obstacle == nil:
	case failure.Obstacle.Need == NeedsLoadRestrictor:
		failure.Fix = "Move the file below its kustomization, or set the load restrictor to LoadRestrictionsNone."
	case failure.Obstacle.Need == NeedsHelmFlag:
		failure.Fix = "Enable Helm, as with --enable-helm."
	}
	return failure
}

// lacking marks a failure that is no fault of the source.
func (e *Error) lacking(need Need, cause string) *Error {
	e.Obstacle = &Obstacle{need, cause}
	return e
}

func refusal(at finding.Position, message, fix string) *Error {
	return &Error{Finding: finding.BuildFailed.New(message, fix).At(at)}
}

func pastLimit(at finding.Position, message, fix string) *Error {
	return &Error{Finding: finding.LimitExceeded.New(message, fix).At(at)}
}
