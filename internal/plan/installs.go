package plan

import (
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// checkUninstalls covers a NodePool that is on both sides, and is deleted in between: with its app, or with its CRD.
func (d *diff) checkUninstalls(pool *Pool, o *manifest.Object) {
	pair := d.planner.pair
	isDeleted := func(held *manifest.Object) bool {
		return idOf(held) == idOf(o) && held.Annotation("helm.sh/resource-policy").Text() != "keep"
	}
	for _, old := range pair.base.Apps {
		i := slices.IndexFunc(pair.head.Apps, func(app cluster.App) bool { return app.Key() == old.Key() })
		var cause string
		report := pool.doubt
		switch {
		case i < 0 && !old.KeepsObjects:
			cause = fmt.Sprintf("The %s is removed, and may be pruned.", old.Key())
		case i < 0:
		case pair.head.Apps[i].Release.Replaces(old.Release):
			cause = fmt.Sprintf("The %s changes its release's name, namespace or chart name, so Flux uninstalls it first.", old.Key())
			report = func(reason string) { pool.note(Deleted, reason) }
		default:
			cause = leftParent(old, pair.head.Apps[i])
		}
		hasCRDs := slices.ContainsFunc(old.Pins, func(pin cluster.Pin) bool { return pin.IsCRDs })
		switch {
		case cause == "":
		case hasCRDs && (old.Release.Name != "" || old.Kind == cluster.Application):
			report(cause + " Karpenter's CRDs are then deleted, and with them every node.")
		case i >= 0 && slices.ContainsFunc(old.Objects, isDeleted):
			report(fmt.Sprintf("%s %s is then deleted, and all of its nodes at once.", cause, idOf(o)))
		}
	}
}

// leftParent says that an app, or one that leads to it, moves out of a Kustomization which prunes it. It is empty otherwise.
func leftParent(old, now cluster.App) string {
	child := old.Key()
	for i, parent := range old.PrunedBy {
		if i >= len(now.Parents) || now.Parents[i] != parent {
			return fmt.Sprintf("The %s leaves the %s, which may prune it before another has taken it over.", child, parent)
		}
		child = parent
	}
	return ""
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
		message := fmt.Sprintf("The digest changes while the version stays %s. The digest decides what runs, so its release is not known.",
			pin.Version)
		if earlier[0].Digest == pin.Digest {
			message = fmt.Sprintf("The version changes to %s while the digest stays. The digest decides what runs, so Karpenter stays as it is.",
				pin.Version)
		}
		f := finding.NotRead.New(message, "Change the version and the digest together.").At(pin.Position)
		p.pair.head.Unread = append(slices.Clip(p.pair.head.Unread), f)
		p.unseen = fmt.Sprintf("The release of the digest at %s is not known.", f.Place())
	}
}
