package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/crd"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// betaBoundary is 0.32, where Provisioner and AWSNodeTemplate gave way to NodePool and EC2NodeClass.
// They are different objects: nothing converts them in the cluster, and no node changes owner.
func betaBoundary() boundary {
	return boundary{
		at: "0.32",
		up: stage{
			from: alpha, to: beta,
			prepare: func(s *set) {
				s.readSettings()
				s.retireAlpha()
				s.liftInlineProviders()
			},
			pool: []rule{nodeMetadataUp, taintsUp, requirementsUp, kubeletConfigurationUp, providerRefUp, limitsUp, weightUp, disruptionUp},
			class: []rule{
				dropTypeMarkers, launchTemplateUp, defaultFamilyUp, identityUp,
				subnetSelectorUp, securityGroupSelectorUp, amiSelectorUp, globalTagsUp, metadataOptionsUp, volumeSizesUp,
			},
			join: (*set).yieldToExisting,
		},
	}
}

// retireAlpha keeps a protected copy of each alpha object, or warns that its nodes go with it.
// A Provisioner owns its nodes, and GitOps tools prune an old kind before they create the new one.
func (s *set) retireAlpha() {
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
				"The Provisioner leaves the render. Pruning it deletes all of its nodes at once; the NodePool does not adopt them.",
				"If it still has nodes, first pin 0.32.10 with legacy: drain and wait until no Machine is left."))
		}
	}
}

// Protect annotates an object so that Argo CD, Flux and Helm never delete it.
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
		e.report(finding.AlphaKept, "", "The Provisioner stays beside its NodePool, protected from pruning. Each has its own limits, so the ceiling doubles.",
			"Set legacy: drain to move its nodes to the NodePool, and legacy: drop once it has none.")
		return
	}
	if slices.ContainsFunc(e.at("spec.taints").Items(), isLegacyTaint) || !e.readable("spec.taints", manifest.List) {
		return
	}
	e.Root.Default("spec.taints", manifest.NewList())
	e.at("spec.taints").Append(manifest.NewMap(entry("key", legacyTaint), entry("value", "true"), entry("effect", "NoSchedule")))
	e.report(finding.AlphaDrained, "spec.taints", "The Provisioner is tainted, so new pods go to the NodePool. With the drift gate on, its nodes are replaced.",
		"With the gate off, delete its nodes one by one. Set legacy: drop once no Machine is left.")
}

// liftInlineProviders makes a template of each Provisioner's own provider block.
func (s *set) liftInlineProviders() {
	templates := s.directory(func(e *Edit) bool { return e.Kind() == AWSNodeTemplate })
	for _, pool := range slices.Clone(s.edits) {
		if pool.Kind() != Provisioner || pool.legacy || !pool.has("spec.provider") {
			continue
		}
		if pool.has("spec.providerRef") {
			pool.refuse(finding.InvalidField, "spec.provider", "The Provisioner has both provider and providerRef, which alpha refused.", "Keep one of the two.")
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
		h := alpha.class()
		class := s.add(pool, manifest.NewMap(entry("apiVersion", h.apiVersion), entry("kind", h.kind), derivedMetadata(pool, name), provider.Named("spec")))
		class.inline, class.Root.Position = true, provider.Position
		inlineFields(class)
	}
}

// inlineFields refuses what alpha refused in a provider block, so that converting does not switch it on.
func inlineFields(e *Edit) {
	for _, key := range []string{"userData", "amiSelector", "detailedMonitoring"} {
		if e.has("spec." + key) {
			e.refuse(finding.UnknownField, "spec."+key, "An inline provider could not have "+key+", so alpha refused this Provisioner.",
				"Delete it, or move the provider to an AWSNodeTemplate.")
		}
	}
	sourceFields(e)
}

// yieldToExisting lets a NodePool or class that is already in the input win over a converted one.
// That is the way out for an object that cannot be converted, so the loser's errors go with it.
func (s *set) yieldToExisting() {
	isWritten := func(e *Edit) bool { return generationOf(e.input) != alpha }
	written := map[string]directory{
		NodePool:     s.directory(func(e *Edit) bool { return isWritten(e) && e.Kind() == NodePool }),
		EC2NodeClass: s.directory(func(e *Edit) bool { return isWritten(e) && e.Kind() == EC2NodeClass }),
	}
	winners := map[*manifest.Object]*Edit{}
	s.remove(func(e *Edit) bool {
		if isWritten(e) || e.legacy {
			return false
		}
		found := slices.DeleteFunc(slices.Clone(written[e.Kind()].nearest(e, e.Name())), func(w *Edit) bool { return w.Name() != e.Name() })
		if len(found) == 0 {
			// A provider block goes with its Provisioner, unless the winning pool uses it.
			pool := winners[e.input]
			unused := e.inline && pool != nil && pool.text(classRef+".name") != e.Name()
			if unused {
				e.findings = nil
			}
			return unused
		}
		winners[e.input] = found[0]
		differs := e.findings.Failed() || !sameAfterConversion(e, found[0])
		if e.findings = nil; differs {
			found[0].reportExisting(e)
		}
		return true
	})
}

func (e *Edit) reportExisting(loser *Edit) {
	e.report(finding.ExistingWins, "", fmt.Sprintf("This %s is used, and differs from the one that %s would give.", e.Kind(), loser.input.Resource()),
		"Check that the difference is meant. Later changes belong in this object.")
}

// sameAfterConversion compares a converted object with a written one of any generation.
// The kubelet is left out where the two keep it in different objects.
func sameAfterConversion(converted, written *Edit) bool {
	other := written.at("spec").Clone()
	if written.generation() == v1 {
		v1Boundary().up.apply(converted)
		other.Remove("kubelet")
	}
	return converted.at("spec").Equal(other)
}
