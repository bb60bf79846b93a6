package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/fit"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/shellword"
)

// The labels by which a pool owns a node.
const (
	nodePoolLabel    = "karpenter.sh/nodepool"
	provisionerLabel = "karpenter.sh/provisioner-name"
)

// An export is what `kubectl get -o yaml` printed. The zero value is none.
type export struct {
	objects         objectSet
	machines        []machine
	crds            []*manifest.Object
	autoModeClasses []*manifest.Object
}

// A machine is one instance: its Node, its Machine or NodeClaim, or both.
type machine struct {
	node, claim *manifest.Object
}

// readExport sorts the objects of an export by what they are, and pairs Nodes with their claims.
func readExport(file *manifest.File) (export, finding.List) {
	var findings finding.List
	var nodes, claims []*manifest.Object
	e := export{objects: objectSetOf(file.Objects)}
	for _, o := range file.Objects {
		switch {
		case o.Problem != nil:
			findings.Add(o.Problem.As(finding.Error))
		case len(o.Repeats) > 0:
			// Two exports joined with no --- between them would hide the first.
			findings.Add(o.Repeats...)
		case o.APIVersion() == "v1" && o.Kind() == "Node":
			nodes = append(nodes, o)
		case o.Group() == karpenter.CoreGroup && (o.Kind() == "NodeClaim" || o.Kind() == "Machine"):
			claims = append(claims, o)
		case karpenter.IsAutoModeClass(o):
			e.autoModeClasses = append(e.autoModeClasses, o)
		case o.Kind() == "CustomResourceDefinition":
			e.crds = append(e.crds, o)
		}
	}
	e.machines = slices.DeleteFunc(pair(nodes, claims), func(m machine) bool { return m.pool().name == "" })
	isEmpty := len(findings)+len(e.objects)+len(e.machines)+len(e.crds) == 0
	if isEmpty && len(fit.WorkloadsOf(file.Objects, manifest.Placeholders{})) == 0 {
		findings.Add(finding.LiveEmpty.New("The export holds no node, NodePool, EC2NodeClass or CRD of Karpenter's.",
			"Write it with kubectl get -o yaml, as plan --help shows.").At(finding.Position{File: file.Path}))
	}
	return e, findings
}

func pair(nodes, claims []*manifest.Object) []machine {
	byName := map[string]machine{}
	nameByProviderID := map[string]string{}
	for _, node := range nodes {
		byName[node.Name()] = machine{node: node}
		if providerID := node.Root.At("spec.providerID").Text(); providerID != "" {
			nameByProviderID[providerID] = node.Name()
		}
	}
	for _, claim := range claims {
		providerID := cmp.Or(claim.Root.At("status.providerID").Text(), claim.Annotation("karpenter.sh/linked").Text())
		name := cmp.Or(nameByProviderID[providerID], machine{claim: claim}.name())
		byName[name] = machine{node: byName[name].node, claim: claim}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b machine) int { return strings.Compare(a.name(), b.name()) })
}

func (m machine) name() string {
	if m.node != nil {
		return m.node.Name()
	}
	return cmp.Or(m.claim.Root.At("status.nodeName").Text(), m.claim.Name())
}

// object is what a finding about the machine points at.
func (m machine) object() *manifest.Object { return cmp.Or(m.node, m.claim) }

func (m machine) label(key string) *manifest.Node {
	for _, o := range []*manifest.Object{m.claim, m.node} {
		if o != nil && o.Root.Get("metadata", "labels", key) != nil {
			return o.Root.Get("metadata", "labels", key)
		}
	}
	return nil
}

func (m machine) pool() id {
	if name := m.label(provisionerLabel).Text(); name != "" && (m.claim == nil || m.claim.Kind() == "Machine") {
		return id{karpenter.Provisioner, name}
	}
	return id{karpenter.NodePool, m.label(nodePoolLabel).Text()}
}

// adoption says how a Provisioner came to own a node that no Machine launched, or is empty.
func (m machine) adoption() string {
	if m.pool().kind != karpenter.Provisioner {
		return ""
	}
	if group := cmp.Or(m.label("eks.amazonaws.com/nodegroup").Text(), m.label("alpha.eksctl.io/nodegroup-name").Text()); group != "" {
		return fmt.Sprintf("It belongs to node group %s, but its label makes it %s's.", group, m.pool())
	}
	if m.claim != nil && m.claim.Annotation("karpenter.sh/linked") != nil {
		return fmt.Sprintf("It was linked to %s by its label, so Karpenter may not have launched it.", m.pool())
	}
	return ""
}

// leftovers finds the state that no render reaches and that stands in the way of 1.1.
func (e export) leftovers() finding.List {
	var findings finding.List
	for _, o := range e.objects {
		if o.Annotation(karpenter.KubeletAnnotation) != nil {
			findings.Add(o.FindingAt(finding.LiveKubeletAnnotation, []string{"metadata", "annotations", karpenter.KubeletAnnotation},
				"The live NodePool still has the kubelet annotation. 1.1 to 1.5 exit at start on it, "+
					"and later releases ignore its settings.",
				"Once the live EC2NodeClass holds the same kubelet, and before the new controller starts, run: "+
					shellword.Join([]string{"kubectl", "annotate", "nodepools.karpenter.sh", o.Name(), karpenter.KubeletAnnotation + "-"})))
		}
	}
	for _, o := range e.crds {
		stale := func(version *manifest.Node) bool { return version.Text() != "v1" }
		converted := slices.Contains(strings.Fields(convertedCRDs), o.Name())
		if converted && slices.ContainsFunc(o.Root.At("status.storedVersions").Items(), stale) {
			findings.Add(o.Finding(finding.LiveStoredVersions, "status.storedVersions",
				"Objects may still be stored as v1beta1, so the API server refuses the CRDs of 1.1 and later.",
				"Run 1.0.6 or later with its webhook on until the list is [v1]. docs/upgrade.md shows how to do it by hand."))
		}
	}
	return findings
}
