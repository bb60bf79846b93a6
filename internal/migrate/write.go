package migrate

import (
	"context"
	"path"
	"path/filepath"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/migrate/overlay"
)

// Write makes all the changes or none.
func Write(ctx context.Context, changes []Change) error {
	var all []journal.Change
	for _, c := range changes {
		all = append(all, journal.Change{Path: filepath.FromSlash(c.Path), Before: c.Before, After: c.After})
	}
	return journal.Write(ctx, all)
}

// reportUnfinished looks in every folder that the migration reads.
func (j *job) reportUnfinished(groups []*overlay.Group) {
	dirs := map[string]bool{}
	for name := range j.files {
		if j.mayWrite(name) {
			dirs[path.Dir(name)] = true
		}
	}
	for _, g := range groups {
		for _, name := range g.Paths() {
			dirs[path.Dir(name)] = true
		}
	}
	j.result.Findings.Add(discover.Unfinished(dirs)...)
}
