// Package fit says whether Karpenter can give a pod a node of a NodePool, and which workloads a change leaves with none.
//
// It follows the provisioner's Validate and the scheduler's CanAdd in sigs.k8s.io/karpenter. Preferences, topology,
// volumes and limits play no part, so a pod that fits may still wait. One that does not fit gets no node.
package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/requirement"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

const requiredTerms = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

// A Pod is what one pod template asks of a node.
type Pod struct {
	// Object holds the template, and Path leads to its spec.
	Object *manifest.Object
	Path   []string
	// Owner is the workload that a finding names.
	Owner finding.Resource

	spec     *manifest.Node
	selector []expression
	// terms are alternatives, each of which holds together with the selector. There is at least one.
	terms       [][]expression
	hasFields   bool
	tolerations []toleration
	// mayTolerateAll says that it may get further tolerations on its way to the scheduler.
	mayTolerateAll bool
	// isHidden says that a placeholder stands for a whole selector, term or key.
	isHidden bool
	requests map[string]int64
}

// An expression is one entry of a nodeSelector or of matchExpressions.
type expression struct {
	key, operator string
	values        []string
	// isHidden says that a value is a placeholder.
	isHidden bool
	// path leads to it from the pod's spec.
	path []string
}

func (e expression) requirement() requirement.Requirement {
	return requirement.New(e.key, e.operator, e.values...)
}

// wantsLabel reports whether only a node that has the label can meet it.
func (e expression) wantsLabel() bool {
	return e.operator != requirement.NotIn && e.operator != requirement.DoesNotExist
}

func readPod(o *manifest.Object, path []string, placeholders manifest.Placeholders) Pod {
	spec := o.Root.Get(path...)
	p := Pod{Object: o, Path: slices.Clone(path), Owner: o.Resource(), spec: spec, requests: requestsOf(spec)}
	hides := placeholders.Hides
	for _, field := range []string{"nodeSelector", "affinity"} {
		for _, n := range spec.Get(field).Walk() {
			isValue := field == "nodeSelector" && n != spec.Get(field) || n.Key == ""
			p.isHidden = p.isHidden || hides(n.Key) || hides(n.Text()) && !isValue
		}
	}
	for _, label := range spec.Get("nodeSelector").Entries() {
		if label.Exists() {
			p.selector = append(p.selector, expression{
				label.Key, requirement.In, []string{label.Text()}, hides(label.Text()) || label.Kind >= manifest.Map,
				[]string{"nodeSelector", label.Key},
			})
		}
	}
	for _, term := range spec.At(requiredTerms).Items() {
		var expressions []expression
		for _, item := range term.Get("matchExpressions").Items() {
			e := expression{key: item.Get("key").Text(), operator: item.Get("operator").Text(), path: strings.Split(requiredTerms, ".")}
			for _, value := range item.Get("values").Items() {
				e.values, e.isHidden = append(e.values, value.Text()), e.isHidden || hides(value.Text()) || value.Kind >= manifest.Map
			}
			expressions = append(expressions, e)
		}
		p.terms, p.hasFields = append(p.terms, expressions), p.hasFields || !term.Get("matchFields").Empty()
	}
	if len(p.terms) == 0 {
		p.terms = [][]expression{nil}
	}
	p.readTolerations(placeholders)
	return p
}

// expressions are those of the selector and of all the terms.
func (p Pod) expressions() []expression {
	return slices.Concat(p.selector, slices.Concat(p.terms...))
}

// isForOtherNodes finds a pod that asks for nodes which are not Karpenter's, at least as one of its choices.
func (p Pod) isForOtherNodes() bool {
	return slices.ContainsFunc(p.expressions(), func(e expression) bool {
		switch name, isEKS := strings.CutPrefix(e.key, eksPrefix); {
		case e.key == requirement.NodePool:
			return e.operator == requirement.DoesNotExist
		case !e.wantsLabel():
			return false
		case name == "compute-type" && isEKS:
			return !slices.Equal(e.values, []string{"auto"})
		case isEKS:
			return slices.Contains([]string{"nodegroup", "nodegroup-image", "capacityType", "sourceLaunchTemplateId",
				"sourceLaunchTemplateVersion"}, name)
		}
		// Terraform's EKS module puts karpenter.sh/controller on the node group that the controller runs on.
		return slices.Contains([]string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master",
			"alpha.eksctl.io/nodegroup-name", "karpenter.sh/controller"}, e.key)
	}) || p.labels().Get(eksPrefix+"fargate-profile") != nil
}

func (p Pod) labels() *manifest.Node {
	if len(p.Path) == 0 {
		return nil
	}
	return p.Object.Root.Get(p.Path[:len(p.Path)-1]...).At("metadata.labels")
}

// SelectsAs reports whether two pods have the same nodeSelector and required node affinity.
func (p Pod) SelectsAs(other Pod) bool {
	same := func(path string) bool {
		a, b := p.spec.At(path), other.spec.At(path)
		return a.Empty() && b.Empty() || a.Equal(b)
	}
	return same("nodeSelector") && same(requiredTerms)
}

// name is what a finding calls the workload.
func (p Pod) name() string {
	switch {
	case isValuesFile(p.Object):
		return "By the values in " + p.Object.Name() + ", the pods of its chart"
	case IsValues(p.Object):
		return "By its values, the pods of the chart " + p.Object.Name()
	}
	return "The pods of " + p.Owner.Kind + "/" + cmp.Or(p.Owner.Name, p.Object.Root.At("metadata.generateName").Text())
}
