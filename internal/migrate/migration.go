// Package migrate works out what converting a repository's files in place would make of them, and writes that.
//
// Plain files and kustomizations are cut into units, and each unit goes through the same render as
// in any other command. Templates are only reported. Nothing is written until all units have passed.
package migrate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/migrate/inline"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/terraform"
)

// A Migrator holds the settings of a migration.
type Migrator struct {
	// Request is the start of every render. Its objects are ignored.
	Request render.Request
	// Unrestricted, Helm and Offline are for kustomize's builds.
	Unrestricted, Helm, Offline bool
	// Check says that the caller asks whether the files are right, and will write nothing.
	Check bool
	// Live, if set, is the export of a cluster to whose AMI releases the aliases are pinned.
	Live *manifest.File
}

// A Migration is what migrating some files would do.
type Migration struct {
	// Releases are the targets, oldest first. There are several only if folders have their own pins.
	Releases []release.Release
	// Release is the first of them, and zero if there is none.
	Release release.Release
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

// A job is one migration in progress.
type job struct {
	migrator Migrator
	result   Migration
	// paths are the files and folders that may be written to, and around the kustomizations outside them.
	paths, around []string
	// terraform holds the text of every Terraform file, inside the paths or around them.
	terraform map[string]string

	files map[string][]byte
	// changed holds the new bytes by path, and nil for a file that is deleted.
	changed   map[string][]byte
	graph     *overlay.Graph
	manifests *discover.Manifests
	clusters  *cluster.Repository
	// byFile holds the settings of the files that have been asked about.
	byFile map[string]settings
	// blocks holds the heredocs and ConfigMap values by file.
	blocks map[string][]*source.Block
	// rendered holds what became of the objects of plain files and of blocks.
	rendered inline.Made
	// inline writes those of the blocks back.
	inline *inline.Writer
	// pinner is nil unless aliases are pinned.
	pinner *pinner
	// applied is set by appliers.
	applied *terraform.Appliers
	// unread holds the findings on the files that a kustomization names, and that could not be read.
	unread finding.List
	// budget counts the files that only kustomizations name, and pastLimit is set once they are too much.
	budget    manifest.Budget
	pastLimit *finding.Finding
}

func newJob(m Migrator) *job {
	m.Request.InPlace, m.Request.RewritesSource, m.Request.Validators = true, true, &render.Validators{}
	rendered := inline.Made{}
	return &job{
		migrator: m, terraform: map[string]string{}, files: map[string][]byte{}, changed: map[string][]byte{},
		manifests: &discover.Manifests{}, clusters: cluster.NewRepository(nil, nil),
		byFile: map[string]settings{}, blocks: map[string][]*source.Block{}, rendered: rendered, inline: inline.NewWriter(rendered),
	}
}

// convert works out the new form of Karpenter's objects and of the workloads.
func (j *job) convert(files []source.File) error {
	groups := j.readFiles(files)
	if j.pastLimit != nil {
		j.result.Findings.Add(*j.pastLimit)
		return nil
	}
	j.findClusters(files, groups)
	j.report(j.unread)
	j.reportUnfinished(groups)

	units := j.plainUnits()
	translations, more := j.translate(groups)
	if err := j.renderAll(append(units, more...)); err != nil {
		return err
	}
	for _, t := range translations {
		if err := j.verify(t); err != nil {
			return err
		}
	}
	if err := j.pinImages(groups); err != nil {
		return err
	}
	j.reportTemplates()
	j.reportBroken(groups)
	moved := j.inline.Carry(j.manifests.Blocks, func(name string) bool { return j.appliers().Fills(name) })
	err := j.rewrite()
	if len(moved) == 0 {
		for path, data := range j.changed {
			moved.Add(inline.Stranded(path, j.files[path], data)...)
		}
	}
	j.report(moved)
	return err
}

// rewrite puts the rendered objects back into plain files, and then into heredocs and ConfigMaps.
func (j *job) rewrite() error {
	for _, f := range j.manifests.Plain {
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
		data, findings, err := j.inline.Rewrite(path, j.current(path), blocks)
		if err != nil {
			return fmt.Errorf("rewriting %s: %w", path, err)
		}
		j.changed[path] = data
		j.report(findings)
	}
	return nil
}

// readBack parses the Terraform files that were rewritten. File.Rewrite has done so for YAML and JSON.
func (j *job) readBack() error {
	for name, blocks := range j.blocks {
		if !terraform.Is(name) || bytes.Equal(j.files[name], j.current(name)) {
			continue
		}
		if err := j.inline.ReadBack(name, j.files[name], j.current(name), blocks); err != nil {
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
		j.result.Changes = append(j.result.Changes, change)
		if !j.mayWrite(path) {
			j.result.Findings.Add(finding.OutsidePaths.New("This file has to change together with those that were named, and lies outside them.",
				"Run migrate on a folder that holds the base and all of its overlays.").At(finding.Position{File: path}))
		}
	}
	j.result.Findings = j.manifests.Unmask(j.result.Findings).Sorted()
	return j.result
}

func (j *job) mayWrite(path string) bool {
	return slices.ContainsFunc(j.paths, func(given string) bool { return cluster.IsWithin(given, path) })
}
