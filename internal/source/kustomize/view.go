package kustomize

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// A view is the file system as one build sees it. Every read goes through it, so it is where reads
// are confined, dangerous files refused and kustomizations rewritten.
type view struct {
	filesys.FileSystem
	Options
	// dir is the top folder as the user gave it, and top the same with its links resolved.
	dir, top string
	// unread is how many more bytes may be read. The budget counts YAML each time that kustomize parses it.
	unread int
	budget budget
	// uses says what the kustomizations so far name each file for, by its path with links resolved.
	uses map[string]use
	// clones are the folders of this build's remote bases, of which there are none until hasRemote is set.
	clones    []string
	hasRemote bool

	layers  []layerFile
	configs []*manifest.Object
	// innerConfig is a transformer of ours below the top layer.
	innerConfig *manifest.Object
	targets     []*types.Selector
	// written holds the objects that were read, by kind and name.
	written map[string]map[string][]*manifest.Object
	// traced holds the objects that were marked, if isTraced is set.
	traced   []*manifest.Object
	isTraced bool
	// readsOnce says that the build reads a pipe or runs helm, and so is not repeated.
	readsOnce bool
	// building holds the folders of plugins that are being built, to stop a cycle.
	building     []string
	customSchema bool
	// started is set once the top kustomization has been read.
	started bool
	failure *Error
}

// A use is a set of the ways in which a file is read.
type use uint8

const (
	asYAML use = 1 << iota
	asData
	asDefinitions
)

func newView(dir string, options Options) *view {
	v := &view{FileSystem: cmp.Or(options.FS, filesys.MakeFsOnDisk()), Options: options, dir: dir, unread: manifest.MaxInput}
	v.written = map[string]map[string][]*manifest.Object{}
	v.uses = map[string]use{}
	v.top = disk.Real(dir)
	if v.Root != "" {
		v.Root = disk.Real(v.Root)
	}
	return v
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

// CleanedAbs is how kustomize follows links, and the first thing that it asks about a new clone.
func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	dir, file, err := v.FileSystem.CleanedAbs(path)
	if err == nil && file == "" {
		v.noteClone(path)
	}
	// A kustomization that is a link keeps its name, or it would be read as any other file.
	if err == nil && file != "" && IsKustomization(path) {
		if home := filesys.ConfirmedDir(disk.Real(filepath.Dir(path))); dir.HasPrefix(home) {
			return home, filepath.Base(path), nil
		}
	}
	return dir, file, err
}

// ReadFile is the one way in which kustomize takes a file's bytes. Whatever its name, a file is
// YAML unless it is named only as a generator's data.
func (v *view) ReadFile(path string) ([]byte, error) {
	data, err := v.read(path)
	if err != nil {
		return nil, err
	}
	use := v.uses[disk.Real(path)]
	if use&asData == 0 {
		// kustomize looks for --- in the bytes, so it would take UTF-16 for one document.
		data = []byte(manifest.Decode(data))
	}
	switch {
	case IsKustomization(path):
		return v.rewrite(path, data)
	case use == asData:
		return data, nil
	}
	inspected, err := v.inspect(path, data)
	if err == nil && use&asDefinitions != 0 && expandsPastLimit(data) {
		return nil, v.fail(pastLimit(v.at(path), "The definitions come to more than the limit of 100,000 fields, or one refers to itself.",
			"Remove the $ref that leads in a circle, or name the fields under configurations instead of crds."))
	}
	return inspected, err
}

func (v *view) read(path string) ([]byte, error) {
	if err := v.confine(path); err != nil {
		return nil, err
	}
	if dir := filepath.Dir(path); journal.IsUnfinished(dir) {
		return nil, v.fail(&Error{Finding: finding.Unfinished(v.display(filepath.Join(dir, journal.Name)))})
	}
	if info, err := os.Stat(path); err == nil {
		v.unread -= int(info.Size())
		v.readsOnce = v.readsOnce || info.Mode()&fs.ModeNamedPipe != 0
		if null, _ := os.Stat(os.DevNull); info.Mode()&fs.ModeDevice != 0 && !os.SameFile(info, null) {
			return nil, v.fail(pastLimit(v.at(path), "This is a device, which may have no end.", "Name a regular file."))
		} else if v.unread < 0 {
			return nil, v.fail(&Error{Finding: manifest.InputTooLarge(v.display(path))})
		}
	}
	if v.Root != "" && v.FS == nil {
		return cmp.Or(v.rootOf(path), disk.Root(v.Root)).ReadFile(path)
	}
	return v.FileSystem.ReadFile(path)
}

// parse refuses a file that would crash kustomize beyond recovery, or of which it would read only a part.
func (v *view) parse(path string, data []byte) (*manifest.File, error) {
	file, problem := screen(&v.budget, v.display(path), data)
	if problem != nil {
		return nil, v.fail(&Error{Finding: *problem})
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
	v.parseWanted(file.Objects)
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
		if objects[i] == o {
			objects[i] = v.mark(o)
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
