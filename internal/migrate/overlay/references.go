package overlay

import (
	"path"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The paths by which a name reference makes a NodePool follow its EC2NodeClass under a prefix or suffix.
const (
	alphaReference = "spec/providerRef/name"
	classReferrer  = "spec/template/spec/nodeClassRef/name"
)

// translateReferences updates a layer's name references, and reports whether one of them is from
// a NodePool to its EC2NodeClass.
func (t *Translation) translateReferences(l *Layer) bool {
	follows := false
	for _, f := range l.references {
		for _, o := range f.objects() {
			rules := o.Root.Get("nameReference")
			follows = follows || refersBy(rules, alphaReference) || refersBy(rules, classReferrer)
			if updated := t.Engine.references(rules); !updated.Equal(rules) && t.edits.successors[o] == nil {
				*t.edits.draft(f, o).Root.Get("nameReference") = *updated
				t.Translated = append(t.Translated, rules.Position)
			}
		}
	}
	return follows
}

func refersBy(rules *manifest.Node, field string) bool {
	for _, n := range rules.Walk() {
		if n.Key == "path" && n.Value == field {
			return true
		}
	}
	return false
}

// references returns the rules with the target's kinds and versions.
func (e Engine) references(old *manifest.Node) *manifest.Node {
	if old == nil || e.Target.Storage(karpenter.NodePool) == "" {
		return old
	}
	rules := old.Clone()
	alphaStays := e.Target.Storage(karpenter.Provisioner) != ""
	for _, rule := range slices.Clone(rules.Items()) {
		if refersBy(rule, alphaReference) {
			if refersBy(old, classReferrer) {
				rules.RemoveFunc(func(n *manifest.Node) bool { return n == rule && !alphaStays && !refersBy(n, classReferrer) })
				continue
			}
			if alphaStays {
				rule = rule.Bare()
				rules.Append(rule)
			}
			for _, n := range rule.Walk() {
				if next, ok := map[string]string{
					alphaReference: classReferrer, karpenter.Provisioner: karpenter.NodePool, karpenter.AWSNodeTemplate: karpenter.EC2NodeClass,
				}[n.Value]; ok {
					n.SetText(next)
				}
			}
		}
		for _, n := range rule.Walk() {
			if version := n.Get("version"); version != nil && refersBy(rule, classReferrer) && !refersBy(rule, alphaReference) {
				version.SetText(path.Base(e.Target.Storage(karpenter.NodePool)))
			}
		}
	}
	return rules
}
