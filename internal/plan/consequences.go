package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// decide settles, as far as the manifests can, the changes that the controller compares with each node.
func (f fleet) decide(changes []Change) {
	for i := range changes {
		c := &changes[i]
		check := f.checkOf(*c)
		switch {
		case c.Effect == Hashed && f.mayBeSame(*c):
			c.Effect, c.why = Depends, "Every node is replaced, unless the placeholder is filled in so that the value stays the same."
		case c.Effect == Depends && c.list && check != nil:
			s, why := check(c.before, c.after)
			c.Effect, c.why = s.effect(), why
		}
	}
}

func (f fleet) checkOf(c Change) func(before, after *manifest.Node) (share, string) {
	switch c.Field {
	case "spec.requirements", requirementsField:
		return f.checkRequirements
	case "spec.amiSelectorTerms":
		return f.checkAMIs
	case "spec.subnetSelectorTerms":
		return f.checkSubnets
	case "spec.securityGroupSelectorTerms":
		return f.checkSecurityGroups
	case "spec.capacityReservationSelectorTerms":
		return f.checkReservations
	}
	return nil
}

// mayBeSame reports whether two values could be equal once their placeholders are filled in. In userData, $NAME is the script's own.
func (f fleet) mayBeSame(c Change) bool {
	if c.Before == "" || c.After == "" || c.Field == "spec.userData" || len(c.before.Items()) != len(c.after.Items()) ||
		!f.placeholders.In(c.Before) && !f.placeholders.In(c.After) {
		return false
	}
	pattern := func(text string) string { return withWildcards(f.placeholders, strings.ReplaceAll(text, `"`, "")) }
	return mayMatch(pattern(c.Before), pattern(c.After))
}

// outcomeOf says what one change does.
func (d *diff) outcomeOf(c Change) (Outcome, string) {
	sentences := func(texts ...string) string {
		return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
	}
	switch what := c.String() + "."; {
	case c.Effect == Harmless && c.why != "":
		return Kept, sentences(what, c.why)
	case c.Effect == Harmless:
		return Kept, sentences(c.String()+", which does not trigger drift.", consequenceOf(c))
	case c.Effect == Unknown && c.Field == replicasField:
		return Uncertain, what + " If that lowers the number, the surplus nodes are deleted at once."
	case c.Effect == Unknown:
		return Uncertain, what + " karpenter-render does not know what that does to nodes."
	case c.Effect == Expires:
		return Uncertain, what + " Karpenter replaces the nodes that are older than that."
	case c.drains:
		return Replaced, c.Object + " is tainted, so that its nodes can be drained onto the NodePool."
	case d.to.Before(release.AlphaRemoved):
		return Uncertain, what + " Below 0.33 that can replace nodes only if the drift feature gate is on."
	case c.Effect == Hashed:
		return Replaced, sentences(what, "Karpenter will mark the nodes as drifted and replace them.", consequenceOf(c))
	case c.Effect == Drifts:
		return Replaced, sentences(what, c.why)
	case c.why != "":
		return Uncertain, sentences(what, c.why)
	default:
		return Uncertain, what + " Nodes are replaced if that changes what is selected for them."
	}
}

// consequenceOf says what else a reviewer should expect of a change, or nothing.
func consequenceOf(c Change) string {
	if c.Effect == Hashed && (c.before == nil) != (c.after == nil) && c.before.Empty() && c.after.Empty() {
		return "An empty value and an absent one mean the same but are hashed differently, so undo this edit to keep the nodes."
	}
	if strings.HasPrefix(c.Object, karpenter.NodePool+"/") {
		return poolConsequence(c)
	}
	return classConsequence(c)
}

func poolConsequence(c Change) string {
	field := strings.TrimPrefix(c.Field, "spec.template.")
	label, isLabel := strings.CutPrefix(field, "metadata.labels.")
	switch {
	case isLabel && c.Before != "":
		return fmt.Sprintf("Pods that select %s=%s cannot run on the new nodes.", label, c.before.Text())
	case field == "metadata.annotations."+doNotDisrupt && c.after.Text() == "true":
		return "The new nodes will never be consolidated or replaced for drift."
	case field == "spec.taints" && strings.Contains(c.After, `effect:"No`):
		return "Pods that do not tolerate the new taint cannot run on the new nodes."
	case field == "spec.taints" && c.After == "":
		return "Pods that the taint kept away can run on the new nodes."
	case field == "spec.startupTaints" && c.After != "":
		return "Something has to remove the startup taint from each new node, or the node never initializes."
	case field == "spec.expireAfter":
		return "Until then each node keeps the expireAfter that it was launched with."
	case field == "spec.terminationGracePeriod":
		return "The running nodes drain under the period that they were launched with, not the new one."
	case strings.HasPrefix(field, "spec.limits.") && c.After != "":
		return "A limit only stops launches, and removes no node."
	case field == "spec.disruption.consolidationPolicy" && c.before.Text() == "WhenEmpty":
		return "Karpenter may now remove or replace nodes that are underutilized."
	case field == "spec.disruption.consolidateAfter" && c.before.Text() == "Never":
		return "Karpenter may now consolidate the nodes."
	}
	return ""
}

func classConsequence(c Change) string {
	switch field := strings.TrimPrefix(c.Field, "spec."); {
	case cutsOffPods(c):
		return "Pods that do not use the host's network lose the instance metadata service."
	case field == "metadataOptions.httpTokens" && c.after.Text() == "required":
		return "Clients that use IMDSv1 lose the instance metadata service."
	case field == "metadataOptions.httpEndpoint" && c.after.Text() == "disabled":
		return "Nothing on the new nodes can reach the instance metadata service."
	case (field == "role" || field == "instanceProfile") && c.After != "":
		return "The new nodes join the cluster only if their role has an access entry or is in aws-auth."
	case field == "amiFamily":
		return "The new nodes read userData in that family's format, and have its default disks."
	case field == "kubelet.maxPods" && falls(c):
		return "Each new node holds fewer pods, so the NodePool may need more nodes."
	case field == "associatePublicIPAddress" && c.after.Text() == "false":
		return "New nodes in a public subnet have no route to the internet."
	case field == "ipPrefixCount":
		return "Only nodes that are launched from now on get it."
	}
	return ""
}

func falls(c Change) bool {
	old, wasNumber := c.before.Int()
	now, isNumber := c.after.Int()
	return wasNumber && isNumber && now < old
}

// cutsOffPods reports whether the hop limit falls to 1. A pod's own network is one hop from the node.
func cutsOffPods(c Change) bool {
	return c.Field == hopLimitField && falls(c) && c.After == "1"
}
