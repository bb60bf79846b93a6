package build

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A view is the file system as one build sees it. Every read goes through it, so it is where reads
// are confined, dangerous files refused and kustomizations rewritten.
type view struct {
	filesys.FileSystem
	Options
	// dir is the top folder as the user gave it, and top the same with its links resolved.
	dir, top string
	budget   int

	configs []*manifest.Object
	// innerConfig is a transformer of ours below the top layer.
	innerConfig *manifest.Object
	targets     []*types.Selector
	// written holds the objects that were read, by kind and name.
	written map[string]map[string][]*manifest.Object
	// building holds the folders of plugins that are being built, to stop a cycle.
	building     []string
	customSchema bool
	failure      *Error
}

func newView(dir string, options Options) *view {
	v := &view{FileSystem: cmp.Or(options.FS, filesys.MakeFsOnDisk()), Options: options, dir: dir, budget: manifest.MaxInput}
	v.written = map[string]map[string][]*manifest.Object{}
	v.top = v.resolve(dir)
	if v.Root != "" {
		v.Root = v.resolve(v.Root)
	}
	return v
}

// resolve makes a path absolute and follows its links, as far as it exists.
func (v *view) resolve(path string) string {
	if dir, file, err := v.CleanedAbs(path); err == nil {
		return dir.Join(file)
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(v.resolve(parent), filepath.Base(path))
	}
	return path
}

// display gives a path as the user would name it.
func (v *view) display(path string) string {
	if relative, err := filepath.Rel(v.top, path); err == nil {
		return filepath.Join(v.dir, relative)
	}
	return path
}

func (v *view) fail(failure *Error) error {
	v.failure = cmp.Or(v.failure, failure)
	return failure
}

// confine allows the repository, and the temporary folders into which kustomize clones remote bases.
func (v *view) confine(path string) error {
	if v.Root == "" {
		return nil
	}
	resolved := v.resolve(path)
	inside, err := filepath.Rel(v.Root, resolved)
	if err == nil && filepath.IsLocal(inside) || strings.HasPrefix(resolved, filepath.Join(v.resolve(os.TempDir()), "kustomize-")) {
		return nil
	}
	return v.fail(refusal(finding.Position{File: File(v.FileSystem, v.dir)},
		fmt.Sprintf("The path %s leads outside the repository.", v.display(path)), "Use only files of this repository."))
}

// ReadFile is the one way in which kustomize takes a file's bytes.
func (v *view) ReadFile(path string) ([]byte, error) {
	data, err := v.read(path)
	switch {
	case err != nil:
		return nil, err
	case IsKustomization(path):
		return v.rewrite(path, data)
	case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
		return v.inspect(path, data)
	}
	return data, nil
}

func (v *view) read(path string) ([]byte, error) {
	if err := v.confine(path); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil {
		if v.budget -= int(info.Size()); v.budget < 0 {
			return nil, v.fail(&Error{manifest.InputTooLarge(v.display(path))})
		}
	}
	return v.FileSystem.ReadFile(path)
}

// parse refuses a file whose aliases would crash kustomize beyond recovery.
func (v *view) parse(path string, data []byte) (*manifest.File, error) {
	file := manifest.Parse(v.display(path), data)
	for _, o := range file.Objects {
		if problem := o.Dangerous(); problem != nil {
			return nil, v.fail(&Error{*problem})
		}
	}
	return file, nil
}

// inspect notes where objects are written. A config object, and anything in a folder of plugins, loses
// its local-config mark, so that it comes out of the build with the overlays' patches applied.
func (v *view) inspect(path string, data []byte) ([]byte, error) {
	file, err := v.parse(path, data)
	if err != nil {
		return nil, err
	}
	objects := slices.Clone(file.Objects)
	for i, o := range file.Objects {
		if config.IsObject(o) || len(v.building) > 0 && o.Parsed().Root != nil {
			unmarked := o.Edit()
			if unmarked.Unannotate(func(key string) bool { return key == konfig.IgnoredByKustomizeAnnotation }) {
				objects[i] = unmarked
			}
		}
		if o.Root == nil {
			continue
		}
		if v.written[o.Kind()] == nil {
			v.written[o.Kind()] = map[string][]*manifest.Object{}
		}
		v.written[o.Kind()][o.Name()] = append(v.written[o.Kind()][o.Name()], o)
	}
	if slices.Equal(objects, file.Objects) {
		return data, nil
	}
	return file.Rewrite(objects)
}
