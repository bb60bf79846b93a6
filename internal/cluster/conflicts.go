package cluster

import (
	"fmt"
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// findConflicts marks the clusters that only a guess keeps apart: a plain file differs on an object from
// another in its own folder or one above, so whatever applies that folder gives both to one cluster.
func (r *Repository) findConflicts() {
	type slot struct{ folder, kind, name string }
	type holder struct {
		cluster int
		file    string
		object  *manifest.Object
		// hasConfig says that the file has a KarpenterRender object of its own.
		hasConfig bool
	}
	var all []holder
	slots := map[slot][]holder{}
	for i, c := range r.Clusters {
		for _, app := range c.Sources() {
			hasConfig := slices.ContainsFunc(app.Objects, config.IsObject)
			for _, o := range app.Objects {
				if isGuessed(app) && (karpenter.IsNodePool(o) || karpenter.IsNodeClass(o)) {
					s := slot{path.Dir(app.File), karpenter.CurrentKind(o), o.Name()}
					h := holder{i, app.File, o, hasConfig}
					all, slots[s] = append(all, h), append(slots[s], h)
				}
			}
		}
	}
	for _, h := range all {
		for folder, below := path.Dir(h.file), ""; folder != below && IsWithin(folder, h.file); folder, below = path.Dir(folder), folder {
			others := slots[slot{folder, karpenter.CurrentKind(h.object), h.object.Name()}]
			i := slices.IndexFunc(others, func(other holder) bool {
				isFirst := other.file < h.file || folder != path.Dir(h.file)
				isMeant := h.hasConfig && other.hasConfig || other.cluster == h.cluster
				return isFirst && !isMeant && !other.object.Root.Get("spec").Equal(h.object.Root.Get("spec"))
			})
			if i < 0 {
				continue
			}
			f := h.object.Finding(finding.DuplicateObject, "",
				fmt.Sprintf("A different %s of the same name is at %s, so the two files are taken for different clusters. "+
					"If one cluster gets the whole folder %s, it keeps only the one that is applied last.",
					others[i].object.Kind(), others[i].object.Place(), folder),
				"Remove or rename one of them, or give each cluster a folder of its own.")
			r.Clusters[h.cluster].Conflicts.Add(f)
			r.Clusters[others[i].cluster].Conflicts.Add(f)
			break
		}
	}
}

// isGuessed finds the plain manifests that are not there for links.
func isGuessed(app App) bool {
	return app.Kind == Files && len(app.Paths) > 0 && app.LinkTarget == ""
}
