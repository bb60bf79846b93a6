package source

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
)

// reportIgnored names what git ignores and no other path has reached, since its objects are not in the output.
// A NodePool that only such a file defines is an error: a pipeline may have generated it, and pruning it deletes its nodes.
func (r *reader) reportIgnored(read []*manifest.Object) finding.List {
	pools := map[string]bool{}
	for _, o := range read {
		if karpenter.IsNodePool(o) {
			pools[o.Name()] = true
		}
	}
	const fix = "If it belongs in the output, give it as a path of its own, or commit it."
	var findings finding.List
	for _, path := range r.ignored {
		files, before := r.skippedManifests(path), len(findings)
		for _, o := range r.peek(files) {
			if karpenter.IsNodePool(o) && !pools[o.Name()] {
				message := fmt.Sprintf("Git ignores this file, and no other defines this %s. Pruning it would delete its nodes.", o.Kind())
				findings.Add(o.Finding(finding.GitIgnored, "", message, fix+" If it is stale, delete it."))
			}
		}
		if len(files) > 0 && len(findings) == before {
			message := "Git ignores this path, so it was skipped. Any objects in it are not in the output."
			findings.Add(finding.GitIgnored.New(message, fix).At(finding.Position{File: path}).As(finding.Info))
		}
	}
	return findings
}

// skippedManifests lists the files at and below an ignored path that would otherwise have been read.
func (r *reader) skippedManifests(path string) []string {
	var files []string
	_ = filepath.WalkDir(disk.Real(path), func(name string, e fs.DirEntry, err error) error { // what cannot be listed is not deployed
		relative, _ := filepath.Rel(disk.Real(path), name)
		switch hidden := relative != "." && isHidden(name); {
		case err != nil:
		case e.IsDir() && (hidden || r.seen[name]):
			return fs.SkipDir
		case !hidden && e.Type().IsRegular() && IsManifestName(name) && !r.seen[name]:
			files = append(files, filepath.Join(path, relative))
		}
		return nil
	})
	return files
}

// peek returns the objects of skipped files, within limits of their own. A fault in such a file is not the run's.
func (r *reader) peek(files []string) []*manifest.Object {
	skipped := reader{Options: r.Options, unread: manifest.MaxInput}
	for _, name := range files {
		if !skipped.full {
			_ = skipped.file(name, 0, false)
		}
	}
	var objects []*manifest.Object
	for _, p := range skipped.parts {
		if p.file.MentionsKarpenter() {
			objects = append(objects, p.parse()...)
		}
	}
	return objects
}
