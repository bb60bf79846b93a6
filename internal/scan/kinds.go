package scan

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// removedKinds finds old kinds and versions in whatever selects objects: a rule of a role or a policy,
// a patch's target, or an ignoreDifferences entry.
func removedKinds(f *outline.File, target release.Release) finding.List {
	var findings finding.List
	upstream := upstreamLines(f)
	for m := range f.Maps() {
		// Beside an apiVersion, the line with the version has the finding.
		if m.Get("apiVersion").Exists() || upstream(m.Line) || m.Key == "providerRef" || m.Key == "names" {
			continue
		}
		groups := scalars(m, "apiGroups", "apiGroup", "api_groups", "group")
		ours := slices.IndexFunc(groups, func(n *manifest.Node) bool { return n.Value == karpenter.CoreGroup || n.Value == karpenter.AWSGroup })
		for _, n := range scalars(m, "kind", "kinds", "resource", "resources") {
			name, _, _ := strings.Cut(n.Value, "/")
			// Other projects have machines and provisioners, but a bare kind Provisioner is Karpenter's.
			isOurs := ours >= 0 || len(groups) == 0 && (name == karpenter.Provisioner || name == karpenter.AWSNodeTemplate)
			if change, ok := target.Removed(release.Kind, "", name); ok && isOurs {
				if m.Get("verbs") != nil {
					change.Note = "Use " + change.New + ". That grants rights on another resource, so have it reviewed."
				}
				findings.Add(report(change, finding.DeadKind, n.Position))
			}
		}
		if ours >= 0 {
			findings.Add(removedVersions(groups[ours].Value, scalars(m, "version", "versions", "apiVersions", "api_versions"), target)...)
		}
	}
	return findings
}

func removedVersions(group string, versions []*manifest.Node, target release.Release) finding.List {
	var findings finding.List
	for _, n := range versions {
		if change, ok := target.Removed(release.APIVersion, "", group+"/"+n.Value); ok {
			change.Note = "Match " + change.New + ", and check the field paths that are used with it."
			findings.Add(report(change, finding.DeadAPI, n.Position))
		}
	}
	return findings
}

// scalars returns the strings under any of a map's keys, whether alone or in a list.
func scalars(m *manifest.Node, keys ...string) []*manifest.Node {
	var found []*manifest.Node
	for _, entry := range m.Entries() {
		if slices.Contains(keys, entry.Key) {
			found = append(found, outline.Flatten(entry)...)
		}
	}
	return slices.DeleteFunc(found, func(n *manifest.Node) bool { return !n.Is(manifest.String) })
}
