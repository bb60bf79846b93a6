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
		e.excuse(amiTerms)
	case family == ubuntu:
		ubuntuUp(e)
	case e.has(amiTerms):
		keepOnlyIDs(e)
	case family == custom:
		e.report(finding.InvalidField, amiFamily, "The family Custom needs an AMI selector.", "Select the image by id, name or tags.")
		e.excuse(amiTerms)
	case family == "" || familyOf(alias) != family || alias == family:
		e.report(finding.InvalidField, amiFamily, fmt.Sprintf("The class needs an amiFamily, and %q is none.", family),
			"Write AL2, AL2023, Bottlerocket, Ubuntu, Windows2019, Windows2022 or Custom.")
		e.excuse(amiFamily)
		e.excuse(amiTerms)
	default:
		terms := e.Root.Move(amiFamily, amiTerms)
		terms.Kind, terms.Value = manifest.List, ""
		terms.Append(manifest.NewMap(entry("alias", alias+"@"+version)))
		if version == "latest" {
			e.report(finding.FloatingImage, amiTerms, fmt.Sprintf("The alias %s@latest follows each new image, as amiFamily did, and each one replaces the nodes.", alias),
				"To choose when that happens, pin a version in the alias after the upgrade.")
		}
	}
}

// keepOnlyIDs drops what stands beside an id. The controller never read it, and v1 refuses it.
func keepOnlyIDs(e *Edit) {
	for i, term := range e.at(amiTerms).Items() {
		if term.Get("id").Text() != "" && term.RemoveFunc(func(n *manifest.Node) bool { return n.Key != "id" }) {
			e.report(finding.IDTermTrimmed, item(amiTerms, i), "The term keeps only its id, which is all that the controller read of it.",
				"If the other fields were meant to select too, give them a term of their own.")
		}
	}
}

// ubuntuUp follows the webhook: v1 has no Ubuntu family, but AL2 starts an Ubuntu image the same way.
func ubuntuUp(e *Edit) {
	if !e.has(amiTerms) {
		reportUnpinnedUbuntu(e)
		e.excuse(amiTerms)
	}
	keepOnlyIDs(e)
	e.write(amiFamily, "AL2")
	changed := "amiFamily"
	if !e.has(disks) {
		changed += ",blockDeviceMappings"
		e.Root.Put(disks, ubuntuDisks())
	}
	if !slices.ContainsFunc(e.at(disks).Items(), func(disk *manifest.Node) bool { return disk.Get("rootVolume").Text() == "true" }) {
		e.report(finding.UbuntuRootVolume, disks, "As family AL2 the root disk is looked for at /dev/xvda, so the scheduler assumes 20Gi of ephemeral storage.",
			"Set rootVolume: true on the root disk when the nodes may be replaced: it is hashed.")
	}
	e.Root.DropEmpty(disks)
	e.Annotate(ubuntuAnnotation, changed)
}

// ubuntuDisks is Ubuntu's default disk. It is hashed, so it is exactly the webhook's.
func ubuntuDisks() *manifest.Node {
	return manifest.NewList(manifest.NewMap(
		entry("deviceName", "/dev/sda1"),
		manifest.NewBool(true).Named("rootVolume"),
		manifest.NewMap(manifest.NewBool(true).Named("encrypted"), entry("volumeType", "gp3"), entry("volumeSize", "20Gi")).Named("ebs"),
	))
}

func reportUnpinnedUbuntu(e *Edit) {
	e.report(finding.UbuntuUnpinned, amiFamily, "From 1.0 Karpenter does not find Ubuntu images by itself, and this class selects none.",
		"Add amiSelectorTerms (amiSelector in alpha) for the Ubuntu image that the nodes run now.")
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
		e.report(finding.InvalidField, path, "An alias must be the only term, and the only field of it.", "Remove the alias or the rest.")
	case version != "latest":
		e.report(finding.NoSuccessor, path, "v1beta1 cannot pin an alias. Without terms the nodes would move to the latest image.",
			"Select the images by id or name, with an amiFamily.")
	case e.has(amiFamily) && e.text(amiFamily) != familyOf(name):
		e.report(finding.NoSuccessor, path, fmt.Sprintf("v1beta1 cannot have the images of %s with the family %s.", name, e.text(amiFamily)),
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

// userDataUp only warns: userData is hashed, so it is never edited.
func userDataUp(e *Edit) {
	const path, taint = "spec.userData", "karpenter.sh/unregistered"
	switch userData := e.text(path); {
	case e.text(amiFamily) == custom && !strings.Contains(userData, taint):
		e.report(finding.UnregisteredTaint, path, "From 1.0 a Custom image must register its node with the taint "+taint+":NoExecute.",
			"Add it to the kubelet's --register-with-taints in userData. That edit replaces the class's nodes.")
	case strings.Contains(userData, "kind: NodeConfig") && (e.text(amiFamily) == "AL2023" || strings.HasPrefix(e.text(amiTerms+".0.alias"), "al2023@")):
		e.report(finding.NodeConfigOrder, path, "From 1.0 Karpenter's own NodeConfig overrides the one in userData, where it was the other way round.",
			"Move kubelet settings that Karpenter also writes, such as maxPods, to the kubelet block.")
	}
}
