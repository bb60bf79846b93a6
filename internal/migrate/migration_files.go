package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/embedded"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// read gives kustomizations the files that they name, which the walk may not have kept.
func (j *job) read(name string) (string, []byte, bool) {
	if data, known := j.files[name]; known {
		return name, data, true
	}
	if j.pastLimit != nil {
		return "", nil, false
	}
	resolved, data, err := readNamed(name)
	switch {
	case errors.Is(err, errTooLarge):
		j.pastLimit = new(manifest.InputTooLarge(name))
	case err != nil:
		f := finding.UnreadableOther.New(fmt.Sprintf("A kustomization names this file, and it was not read: %v.", source.Cause(err)),
			"Make it readable, or take it out of the kustomization.").At(finding.Position{File: name})
		if j.mayWrite(name) {
			f.Severity = finding.Error
		}
		j.unread.Add(f)
	case resolved != "":
		j.pastLimit = j.budget.Admit(resolved, manifest.Decode(data))
	}
	if err != nil || resolved == "" || j.pastLimit != nil {
		return "", nil, false
	}
	j.files[resolved] = data
	return resolved, data, true
}

var errTooLarge = errors.New("it is too large")

// readNamed returns no path for a name that is no file's: a kustomization's entry may be a folder, a URL or a patch's own text.
func readNamed(name string) (resolved string, data []byte, err error) {
	if _, err := os.Lstat(name); err != nil && !errors.Is(err, fs.ErrPermission) {
		return "", nil, nil
	}
	switch info, err := os.Stat(name); {
	case err != nil || info.IsDir():
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, errors.New("it is not a regular file")
	case info.Size() > manifest.MaxInput:
		return "", nil, errTooLarge
	}
	if resolved, _, err = source.Locate(name); err != nil {
		return "", nil, err
	}
	data, err = os.ReadFile(resolved)
	return filepath.ToSlash(resolved), data, err
}

// sort reads the files that no kustomization does. It returns their objects by tree, and the templates.
func (j *job) sort(paths []string, groups []*overlay.Group) (trees [][]*manifest.Object, templates []template) {
	var loose []*manifest.Object
	built := map[string]bool{}
	for _, g := range groups {
		for _, name := range g.Paths() {
			built[name] = true
		}
		j.note(g.Objects())
		j.noteBroken(g.Objects())
		loose = append(loose, j.addBlocks(inConfigMaps(g.Objects()), &templates)...)
	}
	var candidates []*manifest.File
	for _, name := range paths {
		data := j.files[name]
		switch chart, part := chartOf(name); {
		case built[name] || kustomize.IsKustomization(name) || part == "crds":
		case embedded.IsTerraform(name):
			loose = append(loose, j.addBlocks(embedded.Heredocs(name, data), &templates)...)
		case chart != "" || source.IsTemplateName(name):
			templates = append(templates, fileTemplate(name, data, chart))
		case source.IsManifestName(name) || slices.Contains(j.paths, name):
			candidates = append(candidates, manifest.Parse(name, data))
		}
	}
	for _, f := range candidates {
		j.share(f.Objects)
	}
	for _, f := range candidates {
		if j.isTemplate(f) {
			templates = append(templates, fileTemplate(f.Path, j.files[f.Path], ""))
			continue
		}
		j.plain = append(j.plain, f)
		objects := slices.DeleteFunc(slices.Clone(f.Objects), isUnrelated)
		j.noteBroken(f.Objects)
		loose = append(append(loose, objects...), j.addBlocks(inConfigMaps(objects), &templates)...)
	}
	j.note(loose)
	return cluster.ConversionSets(loose), templates
}

// isUnrelated finds the documents that were not parsed, and the broken ones that are not Karpenter's.
func isUnrelated(o *manifest.Object) bool {
	return o.Root == nil && (o.Problem == nil || !o.LooksLikeKarpenter())
}

func (j *job) note(objects []*manifest.Object) {
	for _, o := range objects {
		if karpenter.IsKarpenter(o) {
			j.Objects = append(j.Objects, o)
		}
		j.hasCRDs = j.hasCRDs || karpenter.IsOwnCRD(o)
	}
	j.findFallback(objects)
}

func inConfigMaps(objects []*manifest.Object) []*embedded.Block {
	var blocks []*embedded.Block
	for _, o := range objects {
		blocks = append(blocks, embedded.InConfigMap(o)...)
	}
	return blocks
}

// addBlocks returns the objects of the blocks that are manifests, and adds the others to the templates.
func (j *job) addBlocks(blocks []*embedded.Block, templates *[]template) []*manifest.Object {
	for _, b := range blocks {
		if b.File != nil && j.isTemplate(b.File) {
			b.File, b.Cause = nil, hasActions
		}
		j.blocks[b.Start.File] = append(j.blocks[b.Start.File], b)
		if b.Broken != nil {
			j.unread.Add(*b.Broken)
		} else if b.File == nil {
			*templates = append(*templates, template{text: b.Text, start: b.Start, cause: b.Cause})
		}
	}
	return slices.DeleteFunc(blockObjects(blocks), isUnrelated)
}

func blockObjects(blocks []*embedded.Block) []*manifest.Object {
	var objects []*manifest.Object
	for _, b := range blocks {
		if b.File != nil {
			objects = append(objects, b.File.Objects...)
		}
	}
	return objects
}

// A sharedObject is a config object or the global settings.
type sharedObject struct {
	*manifest.Object
	// claimed says that its own tree has pools or classes, so that it is for their cluster.
	claimed bool
}

func (j *job) share(objects []*manifest.Object) {
	for _, o := range objects {
		if config.IsObject(o) || karpenter.IsGlobalSettings(o) {
			j.shared = append(j.shared, sharedObject{Object: o})
		}
	}
}

// inherited returns the shared object of a kind that applies to a file whose tree has none: the
// nearest in a folder above it, else the only one that no cluster has claimed.
func (j *job) inherited(file string, isKind func(*manifest.Object) bool) []*manifest.Object {
	var above, free []*manifest.Object
	for _, s := range j.shared {
		switch {
		case !isKind(s.Object):
		case contains(path.Dir(s.File), file):
			above = append(above, s.Object)
		case !s.claimed:
			free = append(free, s.Object)
		}
	}
	if len(above) == 0 && len(free) == 1 {
		return free
	}
	return cluster.Nearest(file, above, func(o *manifest.Object) string { return o.File })
}
