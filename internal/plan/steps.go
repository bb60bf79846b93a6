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
func (r *router) leave(u upgradeStep) []Step {
	var s steps
	if u.crosses(release.AlphaRemoved) {
		s = r.retireAlpha(u.from, config.LegacyDrop)
	}
	s.add(u.crosses(release.V1API) && r.conditions.expiry,
		"Replace the nodes that are older than their NodePool's expireAfter, or set it to Never now. They all drain when 1.0 starts, "+
			"and from then on changing the field replaces nodes.",
		showNodeAges)
	if u.crosses(release.BetaRemoved) {
		s = append(s, r.finishV1(u.from)...)
	}
	s.add(u.recrosses(release.OpenKubelet) && r.conditions.newer,
		fmt.Sprintf("While %s still runs, remove the budget reason Unhealthy, enclaveOptions, kubelet expressions and the kubelet settings "+
			"that the older CRDs lack, and write out consolidateAfter. Apply that first: the older controller cannot read a stored "+
			"maxPods that is text.", u.from), "")
	s.add(u.recrosses(release.BetaAPI), "Move the pods back to the Provisioners' nodes, "+
		"then delete the NodePools and their EC2NodeClasses. This must list nothing.",
		"kubectl get nodeclaims.karpenter.sh -o name")
	return s
}

// retireAlpha moves the nodes from Provisioners to NodePools on 0.32, as far as a value of legacy.
func (r *router) retireAlpha(at release.Release, until string) []Step {
	var s steps
	holdsAlpha := r.conditions.alpha || r.from.Before(release.BetaAPI) || r.planner.live.objects.has(karpenter.IsAlpha)
	if until == config.LegacyKeep {
		return nil
	}
	s.add(holdsAlpha, "Look for nodes that a Provisioner owns only by label, such as a node group's. They are terminated with it, "+
		"so move their pods first, and above all the controller's.",
		showAlphaNodes)
	if r.conditions.alpha {
		s = append(s, r.commit("Commit these options to taint the Provisioners, so that new pods go to the NodePools.",
			at, "legacy", config.LegacyDrain))
	}
	s.add(holdsAlpha && !r.conditions.alpha, "Taint each Provisioner with karpenter.sh/legacy=true:NoSchedule, "+
		"so that new pods go to the NodePools.", "")
	s.add(true, when(holdsAlpha, "Delete the Provisioners' nodes one at a time, or let the drift feature gate replace them. ")+
		"No Machine and no Provisioner's node may be left: this must list nothing.", showAlphaLeft)
	if until != config.LegacyDrop {
		return s
	}
	if r.conditions.alpha {
		s = append(s, r.commit("Commit these options to take the alpha objects out of the output.", at, "legacy", config.LegacyDrop))
	}
	s.add(holdsAlpha, "Delete the alpha objects by hand, since a render protects them from pruning. "+
		"The transition IAM policy can then be detached.",
		deleteAlphaObjects)
	return s
}

const locateWebhook = "The CRDs send conversions to the controller's Service. Add its name and namespace to the options below, " +
	"as webhookService and webhookNamespace. The previews leave the CRDs out until you do."

// sendsV1Late reports whether the route starts on 1.0 with a cluster that has only been sent older objects.
func (r *router) sendsV1Late(at release.Release) bool {
	return at == r.from && !r.planner.startIsRendered() && r.planner.written.has(func(o *manifest.Object) bool { return o.Version() != "v1" })
}

// finishV1 clears away on 1.0 what 1.1 cannot start with.
func (r *router) finishV1(at release.Release) []Step {
	var s steps
	if !r.askedForWebhook && (r.conditions.move || r.sendsV1Late(at)) && r.planner.needsWebhookLocation(at, r.options) {
		r.askedForWebhook = true
		s.add(true, locateWebhook, showService)
	}
	if r.conditions.move {
		s = append(s, r.commit("Commit these options to move the kubelet settings to the EC2NodeClasses. That also gives them to any NodePool "+
			"in another app that uses one of these EC2NodeClasses."+
			when(r.conditions.split, " NodePools that share an EC2NodeClass and disagree get one each, "+
				"and those that change it have their nodes replaced."),
			at, "sharedKubelet", config.KubeletSplit))
	} else if r.sendsV1Late(at) {
		s = append(s, r.commit("Commit these options, so that the cluster is sent v1 objects while it still serves both versions.", at))
	}
	s.add(r.conditions.kubelet, "Confirm that the live EC2NodeClasses hold the NodePools' kubelet settings.", showKubelet)
	s.add(true, "Wait until all three CRDs show [v1]. The controller sees to that; docs/upgrade.md shows how to do it by hand.",
		showStoredVersions)
	s.add(true, "Last, remove spec.conversion from the CRDs. A server-side apply of the new CRDs fails on what is left of it.",
		removeConversion)
	return s
}

// prepare is what the new release needs before it starts.
func (r *router) prepare(u upgradeStep) []Step {
	var s steps
	oldest, newest := u.to.Kubernetes()
	s.add(r.needsKubernetes(u), fmt.Sprintf("The cluster must run Kubernetes %s to %s.", oldest, newest), "kubectl version")
	s.add(u.crosses(release.BetaAPI) || u.crosses(release.AlphaRemoved) || u.crosses(release.V1API) || u.crosses(release.BetaRemoved),
		"Find the workloads, chart values and alerts that use names which this release drops.", r.planner.checkCommand(u))
	s.add(iam.NeedsUpdate(u.from, u.to), "Attach these IAM policies to the controller's role."+
		when(iam.NeedsBoth(u.from, u.to), " They cover both releases, since neither one's own policy is enough for the other."), iamCommand(u))
	s.add(u.crosses(release.BetaAPI) && (r.conditions.alpha || r.conditions.uses("instanceProfile")),
		"If upstream's CloudFormation template made your node instance profile, keep it: "+
			"updating the stack to 0.32 deletes it while nodes still use it.", "")
	if !r.askedForWebhook && r.planner.needsWebhookLocation(u.to, r.options) {
		r.askedForWebhook = true
		s.add(true, locateWebhook, showService)
	}
	s.add(u.recrosses(release.V1API) && r.conditions.uses("terminationGracePeriod"),
		"Losing terminationGracePeriod drifts a NodePool. To choose the moment, first give it a budget of zero nodes.", "")
	return s
}

// needsKubernetes reports whether a cluster that suits the old release might not suit the new one.
func (r *router) needsKubernetes(u upgradeStep) bool {
	if version := r.planner.options.KubeVersion; version != "" {
		supported, err := u.to.SupportsKubernetes(version)
		return err == nil && !supported
	}
	oldest, newest := u.from.Kubernetes()
	if oldest == "" {
		first, _ := u.to.Kubernetes()
		return first != ""
	}
	return slices.ContainsFunc([]string{oldest, newest}, func(version string) bool {
		supported, _ := u.to.SupportsKubernetes(version)
		return !supported
	})
}

func hasConversion(r release.Release) bool {
	return slices.ContainsFunc(r.CRDs(), func(c release.CRD) bool { return c.Conversion })
}

// move changes the version and the controller.
func (r *router) move(u upgradeStep, optional bool) []Step {
	var s steps
	r.options["from"] = u.from.String()
	text, settings := "Commit these options, and apply the output, CRDs first.", []string(nil)
	switch {
	case u.to.Line() == release.BetaAPI && r.conditions.alpha && (u.crosses(release.BetaAPI) || !u.isUp() && r.to.Before(release.BetaAPI)):
		text += " It holds each Provisioner and a NodePool beside it, so their limits add up."
		settings = []string{"legacy", config.LegacyKeep}
	case u.recrosses(release.BetaRemoved) && r.conditions.move:
		// 1.0 would otherwise take the kubelet off the classes and join them again, and replace nodes for nothing.
		settings = []string{"sharedKubelet", cmp.Or(r.planner.options.SharedKubelet, config.KubeletSplit)}
	case u.isUp() && u.from.AtLeast(release.BetaRemoved) && len(r.planner.pair.head.AsWritten()) > 0:
		text = "Upgrade the CRDs first: move the karpenter-crd chart, or apply what karpenter-render crds prints. " +
			"These options are only for an app that this tool renders."
	case u.recrosses(release.V1API):
		text = "Commit these options. While 1.0 still runs, apply the NodePools first and the EC2NodeClasses second. " +
			"The CRDs come after the controller."
	}
	// Manifests that are already newer than an optional stop have nothing to give it.
	isNewer := func(o *manifest.Object) bool { return !u.to.Serves(o.APIVersion(), o.Kind()) && !karpenter.IsAlpha(o) }
	if optional && r.planner.written.has(isNewer) {
		r.options["version"] = u.to.String()
		s.add(true, "Apply this release's CRDs, and leave the cluster's NodePools and EC2NodeClasses as they are.", r.planner.crdsCommand(u.to))
	} else {
		s = append(s, r.commit(text, u.to, settings...))
	}

	s.add(u.crosses(release.BetaRemoved) && r.conditions.kubelet, "Remove the kubelet annotation where the apply has left it. "+
		"Give any NodePool that this still lists an EC2NodeClass with its settings, and run it again.", removeKubeletAnnotation)

	// The registry's tags lost their v at 0.35.
	s.add(true, fmt.Sprintf("Move the controller's chart to %s%s%s, and wait until it is ready.",
		when(u.to.Before(release.SemverTags), "v"), u.to,
		when(hasConversion(u.to) && (r.planner.options.Webhook || u.to.AtLeast(release.V1API)), " with webhook.enabled=true")), showController)
	s.add(u.crosses(release.V1API), "For server-side apply only, as by Flux or Helm 4: relabel the field managers, then sync again.",
		relabelManagers)
	return s
}

// arrive is what follows once the new release runs.
func (r *router) arrive(u upgradeStep) []Step {
	var s steps
	const staleWebhooks = "Unless Helm itself installed the controller, delete the old admission webhooks, which block writes."
	s.add(u.crosses(release.WebhooksRenamed), staleWebhooks, deleteAlphaWebhook)
	s.add(u.crosses(release.V1API), staleWebhooks, deleteBetaWebhooks)
	s.add(r.mayDropWebhooks(u), "If the chart now has webhook.enabled=false, and Helm itself did not install the controller, "+
		"delete the old admission webhooks, which block writes.", deleteBetaWebhooks)
	s.add(u.crosses(release.BetaAPI) && r.conditions.amiOwners && u.from.AtLeast(release.AMIOwnersDefault),
		"Copy the rendered amiSelectorTerms into an EC2NodeClass in git. They are limited to the owners self and amazon, as in alpha, "+
			"only while from is below 0.32.2.", "")
	s.add(u.crosses(release.AlphaRemoved), "Once you will not go back, delete the alpha CRDs. A render never prunes them.", deleteAlphaCRDs)
	s.add(u.crosses(release.V1API) && iam.NeedsBoth(u.from, u.to), "Once you will not go back, detach the transition IAM policy.", "")
	s.add(u.recrosses(release.Machines), "Remove the Machines and their finalizers by hand. "+
		"Clear the instances' karpenter.sh/managed-by tags before upgrading again, or they are terminated.", "")
	if u.to == r.to && u.to.Line() == release.BetaAPI && u.isUp() {
		s = append(s, r.finishOn032(u)...)
	}
	return s
}

// mayDropWebhooks reports whether an upgrade step can end, below 1.0, on a chart that no longer renders the admission webhooks.
func (r *router) mayDropWebhooks(u upgradeStep) bool {
	if u.from.AtLeast(release.V1API) || u.to.AtLeast(release.V1API) || u.to.Before(release.AlphaRemoved) {
		return false
	}
	return u.to.AdmissionWebhooksOffByDefault() || !r.planner.options.Webhook
}

// finishOn032 takes a route that ends on 0.32 as far as the user's legacy says. Unset, that is all
// the way for a plan that enters 0.32, and no further than the render's default for a pull request.
func (r *router) finishOn032(u upgradeStep) []Step {
	until := r.planner.options.Legacy
	switch {
	case until != "":
	case u.crosses(release.BetaAPI) && r.planner.base == nil:
		until = config.LegacyDrop
	default:
		until = config.LegacyKeep
	}
	return r.retireAlpha(u.to, until)
}
