package discover

import (
	"maps"
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A control plane's version is often set where nothing is evaluated: in a pipeline, in CDK or Pulumi, in a patch, or outside the paths.
// The text of a change still shows it.

var notApplied = regexp.MustCompile(`(?i)(\.(md|mdx|rst|adoc|txt|html|svg|ipynb|lock|snap|example|sample|bak)|_test\.go|` +
	`\.(test|spec)\.\w+|\.tftest\.hcl|(^|/)Chart\.yaml)$|(^|/)(docs?|node_modules|vendor|testdata)/`)

// KubernetesEdits returns the lines of a change that give a Kubernetes version another minor, in any file of the repository.
func KubernetesEdits(base *source.Base, now *source.Workspace) []cluster.KubernetesEdit {
	matters := func(name string) bool { return !notApplied.MatchString(name) }
	var edits []cluster.KubernetesEdit
	// A version that leaves one file may arrive in another, as when the file is renamed.
	left, arrived := statedMinors{}, statedMinors{}
	for _, f := range base.Edited(now, matters) {
		before, after := minorsIn(f.Path, f.Before), minorsIn(f.Path, f.After)
		edits = append(edits, takeEdits(before, after)...)
		left.add(before)
		arrived.add(after)
	}
	if len(left) > 0 {
		for _, f := range base.Added(now, matters) {
			arrived.add(minorsIn(f.Path, f.After))
		}
	}
	return append(edits, takeEdits(left, arrived)...)
}

// takeEdits pairs the versions of the two sides that have one label, and leaves in each side only what has no partner.
func takeEdits(before, after statedMinors) []cluster.KubernetesEdit {
	var edits []cluster.KubernetesEdit
	version := func(m statedMinor) string { return m.version }
	for _, label := range slices.Sorted(maps.Keys(after)) {
		old, now := without(before[label], after[label], version), without(after[label], before[label], version)
		pairs := min(len(old), len(now))
		for i, to := range now[:pairs] {
			edits = append(edits, cluster.KubernetesEdit{
				From: old[i].version, To: to.version, Label: label, Position: to.Position,
				IsOfEKS: !to.isUnnamed && (mentionsEKS.MatchString(label) || to.isInFileOfEKS()),
			})
		}
		before[label], after[label] = old[pairs:], now[pairs:]
	}
	return edits
}

// without takes one entry out for each of the others that has its key.
func without[T any, K comparable](all, others []T, key func(T) K) []T {
	counts := map[K]int{}
	for _, other := range others {
		counts[key(other)]++
	}
	var left []T
	for _, one := range all {
		if counts[key(one)]--; counts[key(one)] < 0 {
			left = append(left, one)
		}
	}
	return left
}
