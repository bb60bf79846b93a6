package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/source"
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

// readFiles sorts the files into kustomizations and others, and returns the groups of kustomizations that read any of them.
func (j *job) readFiles(files []source.File) []*overlay.Group {
	var paths []string
	for _, f := range files {
		j.files[f.Path], paths = f.Data, append(paths, f.Path)
	}
	j.graph = overlay.Load(slices.Concat(paths, j.around), j.read)
	if j.pastLimit != nil {
		return nil
	}
	var groups []*overlay.Group
	built := map[string]bool{}
	for _, g := range j.graph.Groups() {
		names := g.Paths()
		if !slices.ContainsFunc(names, func(name string) bool { _, given := slices.BinarySearch(paths, name); return given }) {
			continue
		}
		groups = append(groups, g)
		for _, name := range names {
			built[name] = true
		}
	}
	skip := func(name string) bool { return built[name] || kustomize.IsKustomization(name) }
	j.manifests = discover.SortManifests(files, j.paths, skip, j.migrator.Request.Overrides)
	for _, g := range groups {
		j.manifests.AddConfigMaps(g.Objects())
		j.unread.Add(discover.BrokenOthers(g.Objects())...)
	}
	for _, f := range j.manifests.Plain {
		j.unread.Add(discover.BrokenOthers(f.Objects)...)
	}
	j.unread.Add(j.manifests.Unread...)
	for _, b := range j.manifests.Blocks {
		j.blocks[b.Start.File] = append(j.blocks[b.Start.File], b)
	}
	return groups
}

// reportBroken names Karpenter's documents that do not parse, where no render has got to do so.
func (j *job) reportBroken(groups []*overlay.Group) {
	said := map[finding.Position]bool{}
	for _, f := range j.result.Findings {
		said[f.Position] = said[f.Position] || f.Severity == finding.Error
	}
	objects := slices.Clone(j.manifests.Objects)
	for _, g := range groups {
		objects = append(objects, g.Objects()...)
	}
	for _, o := range objects {
		if o.IsBrokenKarpenter() && !said[o.Problem.Position] {
			j.result.Findings.Add(*o.Problem)
		}
	}
}
