package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A component that no kustomization includes may still be added by Argo CD or Flux. Its patches
// have no objects to be translated from, so they are judged by the fields that they name.

// kinds returns those of Karpenter's kinds that a patch is meant for.
func (u use) kinds() []string {
	selector := u.patch.target()
	if selector == nil {
		selector = manifest.NewMap(entry("group", u.document.Group()), entry("kind", u.document.Kind()))
	}
	if selector.Get("kind").Text()+selector.Get("group").Text() == "" {
		return nil
	}
	var kinds []string
	for _, known := range [][2]string{
		{"karpenter.sh", karpenter.NodePool}, {"karpenter.k8s.aws", karpenter.EC2NodeClass},
		{"karpenter.sh", karpenter.Provisioner}, {"karpenter.k8s.aws", karpenter.AWSNodeTemplate},
	} {
		if matchesPattern(selector.Get("group"), known[0]) && matchesPattern(selector.Get("kind"), known[1]) {
			kinds = append(kinds, known[1])
		}
	}
	return kinds
}

// patchesKarpenter finds a component whose targets name Karpenter's kinds, and never Karpenter.
func (l *Layer) patchesKarpenter() bool {
	return l.isComponent() && (slices.ContainsFunc(l.components, (*Layer).patchesKarpenter) || slices.ContainsFunc(l.patches, func(p *patch) bool {
		return slices.ContainsFunc(p.documents(), func(document *manifest.Object) bool { return len(use{p, document}.kinds()) > 0 })
	}))
}

// judgeDetached tells what is outdated in a patch, if no kustomization includes its component.
func (t *Translation) judgeDetached(u use) (findings finding.List) {
	kinds := u.kinds()
	if len(kinds) == 0 || slices.ContainsFunc(t.Roots, func(root *Layer) bool { return !root.isComponent() && root.Reads(u.patch.layer.Path) }) {
		return nil
	}
	report := func(at finding.Position, problem string) {
		findings.Add(finding.PatchUnused.New("No kustomization here includes this component, so the patch is not translated. "+problem,
			"Edit it by hand, or list the component in a kustomization beside its base before you migrate.").At(at))
	}
	selector, target := cmp.Or(u.patch.target(), u.document.Root), t.Engine.Target
	if kinds[0] == karpenter.Provisioner || kinds[0] == karpenter.AWSNodeTemplate {
		if target.AtLeast("0.32") {
			report(selector.Position, "It does not reach the successor of a "+kinds[0]+".")
		}
		return findings
	}
	if version := selector.Get("version"); version.Text() != "" && target.AtLeast("1.0") && !matchesPattern(version, "v1") {
		report(version.Position, "Its target selects "+version.Text()+", and the objects are v1.")
	}
	fields := touchedFields(u.document.Root)
	touches := func(path string) bool {
		return slices.ContainsFunc(fields, func(f touched) bool { return f.path == path })
	}
	// A patch that sets both the family and the terms suits either version.
	ownImage := touches("spec.amiFamily") && touches("spec.amiSelectorTerms")
	for _, field := range fields {
		if ownImage && strings.HasPrefix(field.path, "spec.ami") {
			continue
		}
		for _, c := range fieldChanges() {
			if slices.Contains(kinds, c.kind) && c.old == target.AtLeast("1.0") && c.covers(field) {
				report(field.at, c.problem)
			}
		}
	}
	return findings
}

// A touched field is one that a patch sets, tests or removes.
type touched struct {
	path  string
	value *manifest.Node
	at    finding.Position
	// named says that an operation's own path ends here.
	named bool
}

func touchedFields(body *manifest.Node) []touched {
	var fields []touched
	within := func(prefix []string, value *manifest.Node) {
		for keys, n := range value.Walk() {
			if len(keys) > 0 {
				fields = append(fields, touched{path: strings.Join(slices.Concat(prefix, keys), "."), value: n, at: n.Position})
			}
		}
	}
	if !body.Is(manifest.List) {
		within(nil, body)
	}
	for _, operation := range body.Items() {
		value := operation.Get("value")
		for _, pointer := range []*manifest.Node{operation.Get("from"), operation.Get("path")} {
			if pointer != nil {
				fields = append(fields, touched{strings.Join(splitPointer(pointer.Text()), "."), value, pointer.Position, true})
			}
		}
		if value != nil {
			within(splitPointer(operation.Get("path").Text()), value)
		}
	}
	return fields
}

// A fieldChange is a field that v1beta1 and v1 write differently.
type fieldChange struct {
	kind, path string
	// old says that this is v1beta1's way.
	old bool
	// when narrows it to some uses of the field itself.
	when    func(touched) bool
	problem string
}

func (c fieldChange) covers(f touched) bool {
	if c.when != nil {
		return f.path == c.path && c.when(f)
	}
	return f.path == c.path || f.named && strings.HasPrefix(f.path, c.path+".")
}

func fieldChanges() []fieldChange {
	const (
		pool, class = karpenter.NodePool, karpenter.EC2NodeClass
		policy      = "spec.disruption.consolidationPolicy"
		reference   = "spec.template.spec.nodeClassRef"
	)
	is := func(text string) func(touched) bool { return func(f touched) bool { return f.value.Text() == text } }
	replacedWithout := func(key string) func(touched) bool {
		return func(f touched) bool { return f.named && f.value.Is(manifest.Map) && f.value.Get(key) == nil }
	}
	lacksAlias := func(f touched) bool { return f.value.Get("0", "alias") == nil }
	return []fieldChange{
		{pool, "spec.disruption.expireAfter", true, nil, "In v1, /spec/disruption/expireAfter is /spec/template/spec/expireAfter."},
		{pool, "spec.template.spec.kubelet", true, nil, "In v1, /spec/template/spec/kubelet is /spec/kubelet of the EC2NodeClass."},
		{pool, "spec.template.spec.resources", true, nil, "In v1, a pool's template has no resources."},
		{pool, reference + ".apiVersion", true, nil, "In v1, nodeClassRef has a group in place of an apiVersion."},
		{pool, reference, true, replacedWithout("group"), "In v1, nodeClassRef needs a group and a kind."},
		{pool, policy, true, is("WhenUnderutilized"), "In v1, WhenUnderutilized is WhenEmptyOrUnderutilized."},
		{pool, "spec.disruption", true, replacedWithout("consolidateAfter"), "In v1, disruption needs consolidateAfter."},
		{class, "spec.amiFamily", true, nil, "In v1, amiFamily chooses no image, and has to agree with any alias in amiSelectorTerms."},
		{class, "spec.amiSelectorTerms", true, lacksAlias, "In v1, amiSelectorTerms without an alias needs an amiFamily, which the base may have lost to its alias."},
		{class, "spec.metadataOptions", true, replacedWithout("httpPutResponseHopLimit"), "In v1, httpPutResponseHopLimit defaults to 1 and not 2."},
		{pool, "spec.template.spec.expireAfter", false, nil, "In v1beta1, expireAfter is under spec.disruption."},
		{pool, "spec.template.spec.terminationGracePeriod", false, nil, "In v1beta1, there is no terminationGracePeriod."},
		{pool, reference + ".group", false, nil, "In v1beta1, nodeClassRef has an apiVersion in place of a group."},
		{pool, policy, false, is("WhenEmptyOrUnderutilized"), "In v1beta1, WhenEmptyOrUnderutilized is WhenUnderutilized."},
		{class, "spec.kubelet", false, nil, "In v1beta1, kubelet is under the NodePool's spec.template.spec."},
	}
}
