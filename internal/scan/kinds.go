package scan

import (
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

func apiVersions() table {
	const advice = "Change the version, and the kind and fields that go with it. The migrate command does so in manifests and their patches."
	return table{
		{name: "karpenter.sh/v1alpha5", gone: "0.33", next: "karpenter.sh/v1beta1", advice: advice},
		{name: "karpenter.k8s.aws/v1alpha1", gone: "0.33", next: "karpenter.k8s.aws/v1beta1", advice: advice},
		{name: "karpenter.sh/v1beta1", gone: "1.1", next: "karpenter.sh/v1", advice: advice},
		{name: "karpenter.k8s.aws/v1beta1", gone: "1.1", next: "karpenter.k8s.aws/v1", advice: advice},
	}
}

// kinds has each alpha kind as a kind and as a resource, and the conditions that were named after Machine.
func kinds() table {
	var t table
	for _, pair := range [][2]string{
		{"Provisioner", "NodePool"}, {"provisioner", "nodepool"}, {"provisioners", "nodepools"},
		{"Machine", "NodeClaim"}, {"machine", "nodeclaim"}, {"machines", "nodeclaims"},
		{"AWSNodeTemplate", "EC2NodeClass"}, {"awsnodetemplate", "ec2nodeclass"}, {"awsnodetemplates", "ec2nodeclasses"},
		{"MachineLaunched", "Launched"}, {"MachineRegistered", "Registered"}, {"MachineInitialized", "Initialized"},
		{"MachineEmpty", "Empty"}, {"MachineExpired", "Expired"}, {"MachineDrifted", "Drifted"},
	} {
		t = append(t, step{name: pair[0], gone: "0.33", next: pair[1]})
	}
	return t
}

// deadKinds finds old kinds and versions in whatever selects objects: a rule of a role or a policy,
// a patch's target, or an ignoreDifferences entry.
func deadKinds(f *outline.File, target release.Release) finding.List {
	var findings finding.List
	kinds, upstream := kinds(), upstreamLines(f)
	for m := range f.Maps() {
		// Beside an apiVersion, the line with the version has the finding.
		if m.Get("apiVersion").Exists() || upstream(m.Line) || m.Key == "providerRef" || m.Key == "names" {
			continue
		}
		groups := scalars(m, "apiGroups", "apiGroup", "api_groups", "group")
		ours := slices.IndexFunc(groups, func(n *manifest.Node) bool { return n.Value == "karpenter.sh" || n.Value == "karpenter.k8s.aws" })
		for _, n := range scalars(m, "kind", "kinds", "resource", "resources") {
			name, _, _ := strings.Cut(n.Value, "/")
			// Other projects have machines and provisioners, but a bare kind Provisioner is Karpenter's.
			if dead, ok := kinds.judge(name, target); ok && (ours >= 0 || len(groups) == 0 && (name == "Provisioner" || name == "AWSNodeTemplate")) {
				if m.Get("verbs") != nil {
					dead.advice = "Use " + dead.Successor + ". That grants rights on another resource, so have it reviewed."
				}
				findings.Add(dead.finding(finding.DeadKind, n.Position))
			}
		}
		if ours >= 0 {
			findings.Add(deadVersions(groups[ours].Value, scalars(m, "version", "versions", "apiVersions", "api_versions"), target)...)
		}
	}
	return findings
}

func deadVersions(group string, versions []*manifest.Node, target release.Release) finding.List {
	var findings finding.List
	for _, n := range versions {
		if dead, ok := apiVersions().judge(group+"/"+n.Value, target); ok {
			dead.advice = "Match " + dead.Successor + ", and check the field paths that are used with it."
			findings.Add(dead.finding(finding.DeadAPI, n.Position))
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
