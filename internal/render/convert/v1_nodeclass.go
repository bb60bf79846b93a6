package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const (
	ubuntu = "Ubuntu"
	custom = "Custom"
)

// familyOf gives the amiFamily that an alias names, or the name itself if it names none.
func familyOf(alias string) string {
	for _, family := range []string{"AL2", "AL2023", "Bottlerocket", "Windows2019", "Windows2022", "Windows2025"} {
		if strings.ToLower(family) == alias {
			return family
		}
	}
	return alias
}

// amiUp turns a family without terms into an alias, as v1 requires terms.
func amiUp(e *Edit) {
	version := cmp.Or(e.Annotation(aliasVersionAnnotation).Text(), "latest")
	e.unannotate(aliasVersionAnnotation)
	family := e.text(amiFamily)
	alias := strings.ToLower(family)
	switch {
	case !e.readable(amiFamily, manifest.String):
		e.markUnknown(amiTerms)
	case family == ubuntu:
		ubuntuUp(e)
	case e.has(amiTerms):
		keepOnlyIDs(e)
	case family == custom:
		e.report(finding.InvalidField, amiFamily, "amiFamily is Custom, which requires an AMI selector.", "Select the image by id, name or tags.")
		e.markUnknown(amiTerms)
	case family == "" || familyOf(alias) != family || alias == family:
		e.report(finding.InvalidField, amiFamily, fmt.Sprintf("amiFamily is %q, which is not a valid AMI family.", family),
			"Write AL2, AL2023, Bottlerocket, Ubuntu, Windows2019, Windows2022 or Custom.")
		e.markUnknown(amiFamily)
		e.markUnknown(amiTerms)
	default:
		terms := e.Root.Move(amiFamily, amiTerms)
		terms.Kind, terms.Value = manifest.List, ""
		terms.Append(manifest.NewMap(entry("alias", alias+"@"+version)))
		if version == "latest" {
			e.report(finding.FloatingImage, amiTerms,
				fmt.Sprintf("The alias %s@latest follows the newest AMI, as amiFamily did. Karpenter will replace the nodes each time an AMI is "+
					"released.", alias),
				"To choose when that happens, set a version in the alias after the upgrade.")
		}
	}
}

// keepOnlyIDs drops the fields next to an id. v1 rejects them, and the controller never read them
// (karpenter-provider-aws v1.0.14, pkg/providers/amifamily/ami.go).
func keepOnlyIDs(e *Edit) {
	for i, term := range e.at(amiTerms).Items() {
		if term.Get("id").Text() != "" && term.RemoveFunc(func(n *manifest.Node) bool { return n.Key != "id" }) {
			e.report(finding.IDTermTrimmed, item(amiTerms, i),
				"The fields next to id are removed from this term. v1beta1 ignores them and v1 rejects them, so the same AMI is selected.",
				"If the other fields were meant to select too, give them a term of their own.")
		}
	}
}

// ubuntuUp follows the webhook: v1 has no Ubuntu family, but AL2 starts an Ubuntu image the same way.
func ubuntuUp(e *Edit) {
	if !e.has(amiTerms) {
		reportUnpinnedUbuntu(e)
		e.markUnknown(amiTerms)
	}
	keepOnlyIDs(e)
	e.write(amiFamily, "AL2")
	changed := "amiFamily"
	if !e.has(disks) {
		changed += ",blockDeviceMappings"
		e.Root.Put(disks, ubuntuDisks())
	}
	if !slices.ContainsFunc(e.at(disks).Items(), func(disk *manifest.Node) bool { return disk.Get("rootVolume").Text() == "true" }) {
		e.report(finding.UbuntuRootVolume, disks,
			"No volume has rootVolume: true. With amiFamily AL2, Karpenter looks for the root volume at /dev/xvda, and otherwise assumes 20Gi "+
				"of ephemeral storage.",
			"Set rootVolume: true on the root volume. That replaces the nodes.")
	}
	e.Root.DropEmpty(disks)
	e.Annotate(ubuntuAnnotation, changed)
}

// ubuntuDisks is Ubuntu's default disk. It triggers drift, so it is exactly the webhook's.
func ubuntuDisks() *manifest.Node {
	return manifest.NewList(manifest.NewMap(
		entry("deviceName", "/dev/sda1"),
		manifest.NewBool(true).Named("rootVolume"),
		manifest.NewMap(manifest.NewBool(true).Named("encrypted"), entry("volumeType", "gp3"), entry("volumeSize", "20Gi")).Named("ebs"),
	))
}

func reportUnpinnedUbuntu(e *Edit) {
	e.report(finding.UbuntuUnpinned, amiFamily,
		"This Ubuntu EC2NodeClass selects no AMI. Karpenter 1.0 and later do not look up Ubuntu AMIs, so it could launch no node.",
		"Add amiSelectorTerms (amiSelector in an AWSNodeTemplate) for the Ubuntu AMI that the nodes run now.")
}

// ubuntuDown undoes what the annotation lists.
func ubuntuDown(e *Edit) {
	changed := strings.Split(e.Annotation(ubuntuAnnotation).Text(), ",")
	e.unannotate(ubuntuAnnotation)
	if !slices.Contains(changed, "amiFamily") || e.text(amiFamily) != "AL2" {
		return
	}
	e.write(amiFamily, ubuntu)
	if slices.Contains(changed, "incompatible") && hasPlaceholderImage(e) {
		e.Root.Drop(amiTerms)
	}
	// A disk that was edited after the conversion is the author's.
	if slices.Contains(changed, "blockDeviceMappings") && e.at(disks).Equal(ubuntuDisks()) {
		e.Root.Drop(disks)
	}
	// Only an empty list keeps the 1.0 webhook from adding that disk, which would replace the nodes.
	if !slices.Contains(changed, "blockDeviceMappings") && !e.has(disks) {
		e.at("spec").Set("blockDeviceMappings", manifest.NewList())
	}
}

func hasPlaceholderImage(e *Edit) bool {
	return e.text(amiTerms+".0.id") == "ami-placeholder"
}

func aliasDown(e *Edit) {
	const path = amiTerms + ".0.alias"
	if !e.has(path) {
		return
	}
	name, version, _ := strings.Cut(e.text(path), "@")
	switch {
	case !e.readable(path, manifest.String):
	case len(e.at(amiTerms).Items()) > 1 || len(e.at(amiTerms+".0").Entries()) > 1:
		e.report(finding.InvalidField, path, "An alias must be the only entry of amiSelectorTerms, and the only field of that entry.",
			"Remove the alias, or the other terms and fields.")
	case version != "latest":
		e.report(finding.NoSuccessor, path,
			"The alias is "+e.text(path)+", but v1beta1 has no aliases. With only amiFamily, Karpenter would move the nodes to the latest AMI.",
			"Select the images by id or name, with an amiFamily.")
	case e.has(amiFamily) && e.text(amiFamily) != familyOf(name):
		e.report(finding.NoSuccessor, path,
			fmt.Sprintf("v1beta1 cannot combine the AMIs of the alias %s with amiFamily %s.", name, e.text(amiFamily)),
			"Select the images by id or name.")
	}
	if e.has(amiFamily) {
		e.write(amiFamily, familyOf(name))
		e.Root.Drop(amiTerms)
		return
	}
	e.Root.Move(amiTerms, amiFamily)
	e.Root.Put(amiFamily, manifest.NewString(familyOf(name)))
}

// userDataUp only warns: userData triggers drift, so it is never edited. The taint is required by
// pkg/controllers/nodeclaim/lifecycle/registration.go in karpenter from v1.0.0.
func userDataUp(e *Edit) {
	const path, taint = "spec.userData", "karpenter.sh/unregistered"
	switch userData := e.text(path); {
	case e.text(amiFamily) == custom && !strings.Contains(userData, taint):
		e.report(finding.UnregisteredTaint, path,
			"amiFamily is Custom, so from Karpenter 1.0 userData must register the node with the taint "+taint+":NoExecute.",
			"Add it to the kubelet's --register-with-taints in userData. That replaces the nodes that use this EC2NodeClass.")
	case strings.Contains(userData, "kind: NodeConfig") &&
		(e.text(amiFamily) == "AL2023" || strings.HasPrefix(e.text(amiTerms+".0.alias"), "al2023@")):
		e.report(finding.NodeConfigOrder, path,
			"userData has a NodeConfig. From 1.0, Karpenter's generated NodeConfig overrides it, so new nodes may get different settings.",
			"Move kubelet settings that Karpenter also writes, such as maxPods, to the kubelet block.")
	}
}
