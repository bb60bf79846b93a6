package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkUninstalls covers a NodePool that is on both sides, and is deleted in between: with its Helm release, or with its CRD.
func (d *diff) checkUninstalls(pool *Pool, o *manifest.Object) {
	const reinstalled = "changes its release's name, namespace or chart name, so Flux uninstalls the release and installs it again."
	pair := d.planner.pair
	for _, old := range pair.base.Apps {
		hasCRDs := slices.ContainsFunc(old.Pins, func(pin cluster.Pin) bool { return pin.IsCRDs })
		if old.Release.Name == "" && !hasCRDs {
			continue
		}
		i := slices.IndexFunc(pair.head.Apps, func(app cluster.App) bool { return app.Key() == old.Key() })
		isReinstalled := i >= 0 && pair.head.Apps[i].Release.Replaces(old.Release)
		isRemoved := i < 0 && !old.KeepsObjects && (old.Release.Name != "" || old.Kind == cluster.Application)
		isDeleted := func(held *manifest.Object) bool {
			return idOf(held) == idOf(o) && held.Annotation("helm.sh/resource-policy").Text() != "keep"
		}
		switch {
		case isReinstalled && hasCRDs:
			pool.note(Deleted, fmt.Sprintf("The %s %s That deletes Karpenter's CRDs, and with them every node.", old.Key(), reinstalled))
		case isReinstalled && slices.ContainsFunc(old.Objects, isDeleted):
			pool.note(Deleted, fmt.Sprintf("The %s %s That deletes %s, and all of its nodes at once.", old.Key(), reinstalled, idOf(o)))
		case isRemoved && hasCRDs:
			pool.doubt(fmt.Sprintf("The %s installs Karpenter's CRDs, and is removed. If they are deleted with it, so is every node.", old.Key()))
		}
	}
}

// checkDigests reports a pin of which only the tag or only the digest changes. The digest decides what runs, and names no release.
func (p *planner) checkDigests() {
	for _, pin := range p.pair.head.Pins {
		earlier := slices.DeleteFunc(slices.Clone(p.pair.base.Pins), func(old cluster.Pin) bool {
			return old.Digest == "" || old.Source != pin.Source || old.IsCRDs != pin.IsCRDs
		})
		agrees := func(old cluster.Pin) bool { return (old.Version == pin.Version) == (old.Digest == pin.Digest) }
		if pin.Digest == "" || len(earlier) == 0 || slices.ContainsFunc(earlier, agrees) {
			continue
		}
		message := fmt.Sprintf("The digest changes while the version stays %s. The digest decides what runs, so its release is not known.", pin.Version)
		if earlier[0].Digest == pin.Digest {
			message = fmt.Sprintf("The version changes to %s while the digest stays. The digest decides what runs, so Karpenter stays as it is.",
				pin.Version)
		}
		f := finding.NotRead.New(message, "Change the version and the digest together.").At(pin.Position)
		p.pair.head.Unread = append(slices.Clip(p.pair.head.Unread), f)
		p.unseen = fmt.Sprintf("The release of the digest at %s is not known.", f.Place())
	}
}
