package plan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/lint"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// lint says what the controller will not be able to use. A fault that the base has already is no error of this change, even under strict.
func (p *planner) lint(start *state, end objectSet) {
	settings := p.pair.head.Settings(p.layers)
	settings.Options.KubeVersion = cmp.Or(p.kubernetes.version, settings.Options.KubeVersion)
	in := lintInput(p.pair.head, settings, end, p.findings)
	found := lint.ForReview(in)
	p.pair.head.ExcuseBlanks(found)
	p.unlaunchable = sync.OnceValue(func() []string { return lint.Unlaunchable(in) })
	var before finding.List
	if p.base != nil && len(found) > 0 {
		old := p.pair.base.Settings(cluster.Layers{Defaults: p.layers.Defaults})
		old.Release = p.from
		old.Options.KubeVersion = cmp.Or(when(p.kubernetes.isChange(), p.kubernetes.from.String()), settings.Options.KubeVersion)
		before = lint.ForReview(lintInput(p.pair.base, old, start.written, nil))
	}
	for _, f := range found {
		switch inherited := lint.Inherited(f, before); {
		case f.Code == finding.ClassMissing && knowsClassOf(start, end[id{f.Resource.Kind, f.Resource.Name}]):
			continue
		case f.Code == finding.FloatingImage && (inherited || floated(start, f.Resource.Name)):
			continue
		case f.Code == finding.ImageUnavailable && isEdited(start, end, id{f.Resource.Kind, f.Resource.Name}):
			// Until then it launched its old AMIs.
		case inherited && p.options.Strict:
			f.Severity = finding.Info
		case inherited && f.Severity == finding.Error:
			f.Severity = finding.Warning
		}
		p.findings.Add(f)
	}
}

func isEdited(start *state, end objectSet, i id) bool {
	before, after := start.written[i], end[i]
	return before != nil && after != nil && !before.Root.Get("spec").Equal(after.Root.Get("spec"))
}

// floated reports whether an EC2NodeClass followed the newest AMI before v1, by its family alone.
func floated(start *state, name string) bool {
	class := start.objects[id{karpenter.EC2NodeClass, name}]
	return class != nil && aliasOf(class) == "" && followsKubernetes(class)
}

// knowsClassOf reports whether a NodePool's EC2NodeClass is live, or leaves the manifests, which has its own finding.
func knowsClassOf(start *state, pool *manifest.Object) bool {
	return pool != nil && start.objects[classOf(pool)] != nil
}

func lintInput(c cluster.Cluster, settings cluster.Settings, converted objectSet, said finding.List) lint.Input {
	others := slices.DeleteFunc(c.Objects(), isPoolOrClass)
	return lint.Input{Settings: settings, Objects: append(converted.sorted(), others...), Cluster: &c, Said: said}
}
