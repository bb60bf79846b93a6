package convert

import (
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// betaBoundary is 0.32, where Provisioner and AWSNodeTemplate gave way to NodePool and EC2NodeClass.
// They are different objects: nothing converts them in the cluster, and no node changes owner.
// Upstream's own mappings are pkg/utils/nodepool/nodepool.go in karpenter v0.32.10, and
// pkg/utils/nodeclass/nodeclass.go in karpenter-provider-aws v0.32.10.
func betaBoundary() boundary {
	return boundary{
		at: "0.32",
		up: stage{
			from: alpha, to: beta,
			prepare: func(s *objectSet) {
				s.readSettings()
				s.keepOrDropAlpha()
				s.extractInlineProviders()
			},
			pool: []rule{nodeMetadataUp, taintsUp, requirementsUp, kubeletConfigurationUp, providerRefUp, limitsUp, weightUp, disruptionUp},
			class: []rule{
				dropTypeMarkers, launchTemplateUp, defaultFamilyUp, identityUp,
				subnetSelectorUp, securityGroupSelectorUp, amiSelectorUp, globalTagsUp, metadataOptionsUp, volumeSizesUp,
			},
			join: func(s *objectSet) { s.preferExisting(alpha) },
		},
	}
}

// keepOrDropAlpha keeps a protected copy of each alpha object, or warns that its nodes go with it.
// A Provisioner owns its nodes, and GitOps tools prune an old kind before they create the new one
// (karpenter v0.32.10, pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go sets the owner).
func (s *objectSet) keepOrDropAlpha() {
	keep := s.target.Before("0.33") && s.options.Legacy != config.LegacyDrop
	for _, e := range slices.Clone(s.edits) {
		switch {
		case e.generation() != alpha:
		case keep:
			kept := s.add(e, e.input.Root.Clone())
			kept.legacy = true
			cleanExport(kept)
			Protect(kept.Object)
			if kept.isPool() {
				keepProvisioner(kept)
			}
		case e.isPool():
			s.findings.Add(e.Finding(finding.AlphaDropped, "",
				"The Provisioner is removed from the output. Pruning it deletes all of its nodes at once, because the NodePool does not adopt them.",
				"If it still has nodes, first use version 0.32.10 with legacy: drain, and wait until no Machine is left."))
		}
	}
}

// Protect annotates an object so that Argo CD, Flux, Helm and kpt never delete it.
func Protect(o *manifest.Object) {
	existing := map[string]string{}
	for _, n := range o.Root.At("metadata.annotations").Entries() {
		existing[n.Key] = n.Value
	}
	protection := crd.Protect(existing)
	for _, key := range slices.Sorted(maps.Keys(protection)) {
		o.Annotate(key, protection[key])
	}
}

const legacyTaint = "karpenter.sh/legacy"

func isLegacyTaint(taint *manifest.Node) bool {
	return taint.Get("key").Text() == legacyTaint
}

func keepProvisioner(e *Edit) {
	if e.options.Legacy != config.LegacyDrain {
		e.report(finding.AlphaKept, "",
			"The Provisioner is kept next to its NodePool, and protected from pruning. Each has its own limits, so together they can launch "+
				"twice the capacity.",
			"Set legacy: drain to move its nodes to the NodePool, and legacy: drop once it has none.")
		return
	}
	if slices.ContainsFunc(e.at("spec.taints").Items(), isLegacyTaint) || !e.readable("spec.taints", manifest.List) {
		return
	}
	e.Root.Default("spec.taints", manifest.NewList())
	e.at("spec.taints").Append(manifest.NewMap(entry("key", legacyTaint), entry("value", "true"), entry("effect", "NoSchedule")))
	e.report(finding.AlphaDrained, "spec.taints",
		"The Provisioner is tainted, so new pods go to the NodePool. If the drift feature gate is on, Karpenter will replace its nodes.",
		"If the gate is off, delete its nodes one by one. Set legacy: drop once no Machine is left.")
}

// extractInlineProviders makes an AWSNodeTemplate of each Provisioner's own provider block.
func (s *objectSet) extractInlineProviders() {
	templates := s.indexByName(func(e *Edit) bool { return e.Kind() == karpenter.AWSNodeTemplate })
	for _, pool := range slices.Clone(s.edits) {
		if pool.Kind() != karpenter.Provisioner || pool.legacy || !pool.has("spec.provider") {
			continue
		}
		if pool.has("spec.providerRef") {
			pool.refuse(finding.InvalidField, "spec.provider", "The Provisioner sets both provider and providerRef, which Karpenter rejects.",
				"Keep one of the two.")
			continue
		}
		name := pool.derivedName(pool.Name(), "inline")
		if len(templates[address{pool.Tree, name}]) > 0 {
			name = pool.derivedName(pool.Name(), "inline-"+digest(pool.Name()))
		}
		readable := pool.readable("spec.provider", manifest.Map)
		provider := pool.at("spec.provider").Clone()
		*pool.at("spec.provider") = *manifest.NewMap(entry("name", name)).Named("provider")
		pool.Root.Move("spec.provider", "spec.providerRef")
		if !readable {
			continue
		}
		h := alpha.NodeClass()
		class := s.add(pool, manifest.NewMap(entry("apiVersion", h.APIVersion), entry("kind", h.Kind), derivedMetadata(pool, name),
			provider.Named("spec")))
		class.inline, class.Root.Position = true, provider.Position
		inlineFields(class)
	}
}

// inlineFields refuses what alpha rejected in a provider block, so that converting does not switch it on
// (karpenter-provider-aws v0.32.10, pkg/apis/v1alpha1/register.go).
func inlineFields(e *Edit) {
	for _, key := range []string{"userData", "amiSelector", "detailedMonitoring"} {
		if e.has("spec." + key) {
			e.refuse(finding.InvalidField, "spec."+key, "An inline provider cannot have "+key+", so Karpenter rejects this Provisioner.",
				"Delete it, or move the provider to an AWSNodeTemplate.")
		}
	}
	sourceFields(e)
}
