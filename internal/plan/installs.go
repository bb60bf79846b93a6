package plan

import (
	"fmt"
	"slices"
	"strings"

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

// recreated gives the reasons to doubt each object that its tool does not update, but deletes and creates again when it applies the change.
func (p clusterPair) recreated() map[id][]string {
	reasons := map[id][]string{}
	for _, app := range p.head.Apps {
		for i, o := range objectSetOf(app.Objects) {
			if why := recreatedBy(app, o); why != "" && p.edits(app) {
				reasons[i] = append(reasons[i],
					fmt.Sprintf("%s %s, so applying the change deletes it and creates it again. All of its nodes then go at once.", i, why))
			}
		}
	}
	return reasons
}

// recreatedBy is empty for an object that is updated in place. Unless it says otherwise, a hook is deleted before it is created.
func recreatedBy(app cluster.App, o *manifest.Object) string {
	has := func(key string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(o.Annotation(key).Text(), word) })
	}
	isArgo := app.Kind == cluster.Application
	isHelm := app.Kind == cluster.Chart || app.Kind == cluster.HelmRelease || app.Kind == cluster.Helmfile ||
		app.Terraform != nil && app.Terraform.Release != ""
	const options = "argocd.argoproj.io/sync-options"
	const helmPolicy, argoPolicy = "helm.sh/hook-delete-policy", "argocd.argoproj.io/hook-delete-policy"
	isKept := (o.Annotation(helmPolicy) != nil || o.Annotation(argoPolicy) != nil) &&
		!has(helmPolicy, "before-hook-creation") && !has(argoPolicy, "BeforeHookCreation")
	switch {
	case isArgo && has(options, "Force=true") && has(options, "Replace=true"):
		return "has the sync options Force and Replace"
	case isKept:
	case isArgo && (has("argocd.argoproj.io/hook", "Sync") || has("helm.sh/hook", "-install", "-upgrade")):
		return "is a hook of each sync"
	case isHelm && has("helm.sh/hook", "-upgrade"):
		return "is a hook of each Helm upgrade"
	}
	return ""
}

// edits reports whether the change gives an app other objects of Karpenter's, or another release of it.
func (p clusterPair) edits(app cluster.App) bool {
	return slices.ContainsFunc(p.base.Apps, func(old cluster.App) bool {
		isSame := func(a, b *manifest.Object) bool { return a.Root.Equal(b.Root) }
		isSamePin := func(a, b cluster.Pin) bool { return a.Version == b.Version }
		return old.Key() == app.Key() && (!slices.EqualFunc(old.Objects, app.Objects, isSame) || !slices.EqualFunc(old.Pins, app.Pins, isSamePin))
	})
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
