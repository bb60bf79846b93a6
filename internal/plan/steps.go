package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/iam"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// steps collects those that apply.
type steps []Step

func (s *steps) add(applies bool, text, command string) {
	if applies {
		*s = append(*s, Step{Text: text, Command: command})
	}
}

// leave is what has to be finished on the old release.
func (r *router) leave(l leg) []Step {
	var s steps
	if l.crosses("0.33") {
		s = r.retireAlpha(l.from, config.LegacyDrop)
	}
	s.add(l.crosses("1.0") && r.needs.expiry,
		"Replace the nodes that are older than their pool's expireAfter, or set it to Never now. They all drain when 1.0 starts, and from then on changing the field replaces nodes.",
		showNodeAges)
	if l.crosses("1.1") {
		s = append(s, r.finishV1(l.from)...)
	}
	s.add(l.recrosses("0.32"), "Move the pods back to the Provisioners' nodes, then delete the NodePools and their classes. This must list nothing.",
		"kubectl get nodeclaims.karpenter.sh -o name")
	return s
}

// retireAlpha moves the nodes from Provisioners to NodePools on 0.32, as far as a value of legacy.
func (r *router) retireAlpha(at release.Release, until string) []Step {
	var s steps
	holdsAlpha := r.needs.alpha || r.from.Before("0.32") || r.live.fleet.has(karpenter.IsAlpha)
	if until == config.LegacyKeep {
		return nil
	}
	s.add(holdsAlpha, "Look for nodes that a Provisioner owns only by label, such as a node group's. They are terminated with it, so move their pods first, and above all the controller's.",
		showAlphaNodes)
	if r.needs.alpha {
		s = append(s, r.commit("Commit these options to taint the Provisioners, so that new pods go to the NodePools.", at, "legacy", config.LegacyDrain))
	}
	s.add(holdsAlpha && !r.needs.alpha, "Taint each Provisioner with karpenter.sh/legacy=true:NoSchedule, so that new pods go to the NodePools.", "")
	s.add(true, when(holdsAlpha, "Delete the Provisioners' nodes one at a time, or let the drift feature gate replace them. ")+
		"No Machine and no Provisioner's node may be left: this must list nothing.", showAlphaLeft)
	if until != config.LegacyDrop {
		return s
	}
	if r.needs.alpha {
		s = append(s, r.commit("Commit these options to take the alpha objects out of the render.", at, "legacy", config.LegacyDrop))
	}
	s.add(holdsAlpha, "Delete the alpha objects by hand, since a render protects them from pruning. The transition IAM policy can then be detached.",
		deleteAlphaObjects)
	return s
}

const locateWebhook = "The CRDs send conversions to the controller's Service. Add its name and namespace to the options below, " +
	"as webhookService and webhookNamespace. The previews leave the CRDs out until you do."

// sendsV1Late reports whether the route starts on 1.0 with a cluster that has only been sent older objects.
func (r *router) sendsV1Late(at release.Release) bool {
	return at == r.from && !r.startIsRendered() && r.written.has(func(o *manifest.Object) bool { return o.Version() != "v1" })
}

// finishV1 clears away on 1.0 what 1.1 cannot start with.
func (r *router) finishV1(at release.Release) []Step {
	var s steps
	if !r.askedForWebhook && (r.needs.move || r.sendsV1Late(at)) && r.needsWebhookLocation(at, r.options) {
		r.askedForWebhook = true
		s.add(true, locateWebhook, showService)
	}
	if r.needs.move {
		s = append(s, r.commit("Commit these options to move the kubelet settings to the EC2NodeClasses. That also gives them to any NodePool "+
			"in another app that uses one of these classes."+
			when(r.needs.split, " NodePools that share a class and disagree get a class each, and those that change class have their nodes replaced."),
			at, "sharedKubelet", config.KubeletSplit))
	} else if r.sendsV1Late(at) {
		s = append(s, r.commit("Commit these options, so that the cluster is sent v1 objects while it still serves both versions.", at))
	}
	s.add(r.needs.kubelet, "Confirm that the live classes hold the pools' kubelet settings.", showKubelet)
	s.add(true, "Wait until all three CRDs show [v1]. The controller sees to that; docs/crd-upgrades.md shows how to do it by hand.", showStoredVersions)
	s.add(true, "Last, remove the conversion stanza. A server-side apply of the new CRDs fails on what is left of it.", removeConversion)
	return s
}

// prepare is what the new release needs before it starts.
func (r *router) prepare(l leg) []Step {
	var s steps
	oldest, newest := l.to.Kubernetes()
	s.add(r.needsKubernetes(l), fmt.Sprintf("The cluster must run Kubernetes %s to %s.", oldest, newest), "kubectl version")
	s.add(l.crosses("0.32") || l.crosses("0.33") || l.crosses("1.0") || l.crosses("1.1"),
		"Find the workloads, chart values and alerts that use names which this release drops.", checkCommand(l))
	s.add(iam.NeedsUpdate(l.from, l.to), "Attach these IAM policies to the controller's role."+
		when(iam.NeedsBoth(l.from, l.to), " They cover both releases, since neither one's own policy is enough for the other."), iamCommand(l))
	s.add(l.crosses("0.32") && (r.needs.alpha || r.needs.uses("instanceProfile")),
		"If upstream's CloudFormation template made your node instance profile, keep it: updating the stack to 0.32 deletes it while nodes still use it.", "")
	if !r.askedForWebhook && r.needsWebhookLocation(l.to, r.options) {
		r.askedForWebhook = true
		s.add(true, locateWebhook, showService)
	}
	s.add(l.recrosses("1.0") && r.needs.uses("terminationGracePeriod"),
		"Losing terminationGracePeriod drifts a pool. To choose the moment, first give it a budget of zero nodes.", "")
	return s
}

// needsKubernetes reports whether a cluster that suits the old release might not suit the new one.
func (r *router) needsKubernetes(l leg) bool {
	if version := r.planner.options.KubeVersion; version != "" {
		supported, err := l.to.SupportsKubernetes(version)
		return err == nil && !supported
	}
	oldest, newest := l.from.Kubernetes()
	if oldest == "" {
		first, _ := l.to.Kubernetes()
		return first != ""
	}
	return slices.ContainsFunc([]string{oldest, newest}, func(version string) bool {
		supported, _ := l.to.SupportsKubernetes(version)
		return !supported
	})
}

func hasConversion(r release.Release) bool {
	return slices.ContainsFunc(r.CRDs(), func(c release.CRD) bool { return c.Conversion })
}

// move changes the pin and the controller.
func (r *router) move(l leg, optional bool) []Step {
	var s steps
	r.options["from"] = l.from.String()
	text, settings := "Commit these options, and apply the render, CRDs first.", []string(nil)
	switch {
	case l.to.Line() == "0.32" && r.needs.alpha && (l.crosses("0.32") || !l.isUp() && r.to.Before("0.32")):
		text += " It holds each Provisioner and a NodePool beside it, so their limits add up."
		settings = []string{"legacy", config.LegacyKeep}
	case l.recrosses("1.1") && r.needs.move:
		// 1.0 would otherwise take the kubelet off the classes and join them again, and replace nodes for nothing.
		settings = []string{"sharedKubelet", cmp.Or(r.planner.options.SharedKubelet, config.KubeletSplit)}
	case l.recrosses("1.0"):
		text = "Commit these options. While 1.0 still runs, apply the render's NodePools first and its classes second. Its CRDs come after the controller."
	}
	// Manifests that are already newer than an optional stop have nothing to give it.
	if optional && r.written.has(func(o *manifest.Object) bool { return !l.to.Serves(o.APIVersion(), o.Kind()) && !karpenter.IsAlpha(o) }) {
		r.options["version"] = l.to.String()
		s.add(true, "Apply this release's CRDs, and leave the cluster's pools and classes as they are.", r.crdsCommand(l.to))
	} else {
		s = append(s, r.commit(text, l.to, settings...))
	}

	s.add(l.crosses("1.1") && r.needs.kubelet, "Remove the kubelet annotation where the apply has left it. "+
		"Give any NodePool that this still lists an EC2NodeClass with its settings, and run it again.", removeKubeletAnnotation)

	// The registry's tags lost their v at 0.35.
	s.add(true, fmt.Sprintf("Move the controller's chart to %s%s%s, and wait until it is ready.", when(l.to.Before("0.35"), "v"), l.to,
		when(hasConversion(l.to) && (r.planner.options.Webhook || l.to.AtLeast("1.0")), " with webhook.enabled=true")), showController)
	s.add(l.crosses("1.0"), "For server-side apply only, as by Flux or Helm 4: relabel the field managers, then sync again.", relabelManagers)
	return s
}

// arrive is what follows once the new release runs.
func (r *router) arrive(l leg) []Step {
	var s steps
	const staleWebhooks = "Unless Helm itself installed the controller, delete the old admission webhooks, which block writes."
	s.add(l.crosses("0.27.3"), staleWebhooks, deleteAlphaWebhook)
	s.add(l.crosses("1.0"), staleWebhooks, deleteBetaWebhooks)
	s.add(r.mayDropWebhooks(l), "If the chart now has webhook.enabled=false, and Helm itself did not install the controller, "+
		"delete the old admission webhooks, which block writes.", deleteBetaWebhooks)
	s.add(l.crosses("0.32") && r.needs.amiOwners && l.from.AtLeast("0.26"),
		"Copy the rendered amiSelectorTerms into an EC2NodeClass in git. They are limited to the owners self and amazon, as in alpha, only while from is below 0.32.2.", "")
	s.add(l.crosses("0.33"), "Once you will not go back, delete the alpha CRDs. A render never prunes them.", deleteAlphaCRDs)
	s.add(l.crosses("1.0") && iam.NeedsBoth(l.from, l.to), "Once you will not go back, detach the transition IAM policy.", "")
	s.add(l.recrosses("0.28"), "Remove the Machines and their finalizers by hand. Clear the instances' karpenter.sh/managed-by tags before upgrading again, or they are terminated.", "")
	if l.to == r.to && l.to.Line() == "0.32" && l.isUp() {
		s = append(s, r.finishOn032(l)...)
	}
	return s
}

// mayDropWebhooks reports whether a leg can end, below 1.0, on a chart that no longer renders the admission webhooks.
func (r *router) mayDropWebhooks(l leg) bool {
	const offByDefault = "0.33.0 - 0.33.7 || 0.34.0 - 0.34.8 || 0.35.0 - 0.35.7 || 0.36.0 - 0.36.4 || 0.37.0 - 0.37.2"
	if l.from.AtLeast("1.0") || l.to.AtLeast("1.0") || l.to.Before("0.33") {
		return false
	}
	return l.to.Satisfies(offByDefault) || !r.planner.options.Webhook
}

// finishOn032 takes a route that ends on 0.32 as far as the user's legacy says. Unset, that is all
// the way for a plan that enters 0.32, and no further than the render's default for a pull request.
func (r *router) finishOn032(l leg) []Step {
	until := r.planner.options.Legacy
	switch {
	case until != "":
	case l.crosses("0.32") && r.Base == nil:
		until = config.LegacyDrop
	default:
		until = config.LegacyKeep
	}
	return r.retireAlpha(l.to, until)
}
