// Package migrate works on a whole repository: it finds the files that matter, says what a migration
// would make of them, and writes that in place.
//
// A migration sorts the files into kustomizations, plain folders and templates. The first two are
// cut into units, one for each cluster, and each unit goes through the same render as in any other
// host. Nothing is written until all of them have passed.
package migrate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/embedded"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// A Migrator holds the settings of a migration.
type Migrator struct {
	// Request is the start of every render. Its objects are ignored.
	Request render.Request
	// Unrestricted, Helm and Offline are for kustomize's builds.
	Unrestricted, Helm, Offline bool
	// Survey leaves out the findings that only stop a write.
	Survey bool

	// paths are the files and folders that may be written to. Without them, any may.
	paths []string
	// around holds the kustomizations outside those paths.
	around []string
	// terraform holds the text of every Terraform file, inside the paths or around them. It is empty in a survey.
	terraform map[string]string
}

// A Migration is what migrating some files would do.
type Migration struct {
	// Releases are the targets, oldest first. There are several only if folders have their own pins.
	Releases []release.Release
	// Release is the first of them, and zero if there is none.
	Release release.Release
	// Objects are Karpenter's objects as they were found, without patches and templates.
	Objects []*manifest.Object
	// Changes are in order of path. They are incomplete if a finding is an error.
	Changes  []Change
	Findings finding.List
	// Charts are the folders of the charts whose templates are for an older release.
	Charts []string
}

// A Change is a file that differs. Before is nil for a new file, and After for a deleted one.
type Change struct {
	Path          string
	Before, After []byte
}

// Matters chooses the files that a migration needs, as Walker.Keep.
func Matters(path string, text []byte) bool {
	return kustomize.IsKustomization(path) || source.MentionsKarpenter(text)
}

// A job is one migration in progress.
type job struct {
	Migrator
	Migration
	files map[string][]byte
	graph *overlay.Graph
	// changed holds the new bytes by path, and nil for a file that is deleted.
	changed map[string][]byte

	plain  []*manifest.File
	blocks map[string][]*embedded.Block
	// rendered holds what became of the objects of plain files and of blocks.
	rendered embedded.Made
	// shared are the config objects and global settings that may apply beyond their own tree.
	shared []sharedObject
	// fallback is the oldest release that anything pins. It serves the files that have no pin.
	fallback release.Release
	// targets holds the release for each file that is in a unit.
	targets map[string]release.Release
	// hasCRDs says that some file holds one of Karpenter's CRDs.
	hasCRDs bool
	// applied is set by appliers.
	applied *embedded.Appliers
	// unread holds the findings on what was passed over, and broken the Karpenter documents that do not parse.
	unread finding.List
	broken []*manifest.Object
	// budget counts the files that only kustomizations name, and pastLimit is set once they are too much.
	budget    manifest.Budget
	pastLimit *finding.Finding
	// beside holds the settings of files that are in no unit, by the places of their config objects.
	beside map[string]settings
}

// Migrate says what a migration would do to the files, and to those that their kustomizations
// name. It writes nothing.
func (m Migrator) Migrate(files []source.File) (Migration, error) {
	j, err := m.start(files)
	if err != nil {
		return Migration{}, err
	}
	return j.finish(), nil
}

func (m Migrator) start(files []source.File) (*job, error) {
	j := &job{
		Migrator: m, files: map[string][]byte{}, changed: map[string][]byte{},
		targets: map[string]release.Release{}, blocks: map[string][]*embedded.Block{}, rendered: embedded.Made{},
		beside: map[string]settings{},
	}
	j.Request.InPlace = true
	for _, f := range files {
		j.files[f.Path] = f.Data
	}
	paths := slices.Sorted(maps.Keys(j.files))
	j.graph = overlay.Load(slices.Concat(paths, m.around), j.read)
	if j.pastLimit != nil {
		j.Findings.Add(*j.pastLimit)
		return j, nil
	}
	groups := slices.DeleteFunc(j.graph.Groups(), func(g *overlay.Group) bool {
		return !slices.ContainsFunc(g.Paths(), func(path string) bool { _, given := slices.BinarySearch(paths, path); return given })
	})
	trees, templates := j.sort(paths, groups)

	units := j.plainUnits(trees)
	overlays, more := j.translate(groups)
	if err := j.render(append(units, more...)); err != nil {
		return j, err
	}
	for _, o := range overlays {
		if err := j.prove(o); err != nil {
			return j, err
		}
	}
	j.reportTemplates(templates)
	j.reportUnread()
	moved := embedded.Carry(j.allBlocks(), j.rendered, func(name string) bool { return j.appliers().Fills(name) })
	err := j.rewrite()
	if len(moved) == 0 {
		for path, data := range j.changed {
			moved.Add(embedded.Stranded(path, j.files[path], data)...)
		}
	}
	if !j.Survey {
		j.Findings.Add(moved...)
	}
	return j, err
}

func (j *job) allBlocks() []*embedded.Block {
	var blocks []*embedded.Block
	for _, path := range slices.Sorted(maps.Keys(j.blocks)) {
		blocks = append(blocks, j.blocks[path]...)
	}
	return blocks
}

// rewrite puts the rendered objects back into plain files, and then into heredocs and ConfigMaps.
func (j *job) rewrite() error {
	for _, f := range j.plain {
		objects := j.rendered.Successors(f.Objects)
		if slices.Equal(objects, f.Objects) {
			continue
		}
		data, err := f.Rewrite(objects)
		if err != nil {
			return err
		}
		if j.changed[f.Path] = data; !slices.ContainsFunc(objects, func(o *manifest.Object) bool { return !o.Blank() }) {
			j.changed[f.Path] = nil
		}
	}
	for path, blocks := range j.blocks {
		data, findings, err := embedded.Rewrite(path, j.current(path), blocks, j.rendered)
		if err != nil {
			return fmt.Errorf("rewriting %s: %w", path, err)
		}
		if j.changed[path] = data; len(findings) > 0 {
			j.Findings.Add(j.settleBeside(path).Options.Policy().Apply(findings)...)
		}
	}
	return nil
}

// readBack parses the Terraform files that were rewritten. File.Rewrite has done so for YAML and JSON.
func (j *job) readBack() error {
	for name, blocks := range j.blocks {
		if !embedded.IsTerraform(name) || bytes.Equal(j.files[name], j.current(name)) {
			continue
		}
		if err := embedded.ReadBack(name, j.files[name], j.current(name), blocks); err != nil {
			return fmt.Errorf("rewriting %s: %w", name, err)
		}
	}
	return nil
}

// current returns a file's bytes as the migration has left them so far.
func (j *job) current(path string) []byte {
	if data, changed := j.changed[path]; changed {
		return data
	}
	return j.files[path]
}

func (j *job) finish() Migration {
	for _, path := range slices.Sorted(maps.Keys(j.changed)) {
		change := Change{Path: path, Before: j.files[path], After: j.changed[path]}
		if bytes.Equal(change.Before, change.After) {
			continue
		}
		if j.Changes = append(j.Changes, change); !j.mayWrite(path) {
			j.Findings.Add(finding.OutsidePaths.New("This file has to change together with those that were named, and lies outside them.",
				"Run migrate on a folder that holds the base and all of its overlays.").At(finding.Position{File: path}))
		}
	}
	j.unmask()
	j.Findings = j.Findings.Sorted()
	slices.SortStableFunc(j.Objects, func(a, b *manifest.Object) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return j.Migration
}

// unmask puts Terraform's interpolations back into what is shown. Terraform is certain to
// substitute them, so they need no warning.
func (j *job) unmask() {
	j.Findings = slices.DeleteFunc(j.Findings, func(f finding.Finding) bool { return f.Code == finding.Placeholder && embedded.IsTerraform(f.File) })
	unmask := embedded.Unmasker(j.allBlocks())
	for i := range j.Findings {
		f := &j.Findings[i]
		f.Message, f.Fix, f.Field, f.Resource.Name = unmask(f.Message), unmask(f.Fix), unmask(f.Field), unmask(f.Resource.Name)
	}
	for i, o := range j.Objects {
		if name := unmask(o.Name()); name != o.Name() {
			j.Objects[i] = o.Edit()
			j.Objects[i].Root.At("metadata.name").SetText(name)
		}
	}
}

func (m Migrator) mayWrite(path string) bool {
	return m.paths == nil || slices.ContainsFunc(m.paths, func(given string) bool { return contains(given, path) })
}

// contains reports whether a path is a folder or lies below it. Both are relative to the working folder.
func contains(folder, path string) bool {
	if strings.Trim(folder, "./") == "" {
		return strings.Count(folder+"/", "../") >= strings.Count(path+"/", "../")
	}
	return path == folder || strings.HasPrefix(path, folder+"/")
}
