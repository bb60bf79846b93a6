package overlay

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Converting a whole build twice for each patch would take time in the square of its size. So a
// patch's effects are computed on the few items that can matter to it. This relies on how the engine joins
// objects: only by name, apart from the global settings. Verification still converts whole builds.

// A scope says which items of a build a patch's effects are computed on.
type scope []bool

func (s scope) of(items []item) []item {
	var kept []item
	for i, it := range items {
		if s[i] {
			kept = append(kept, it)
		}
	}
	return kept
}

// scopes returns the items that the patch or its translation could select, and those together with
// all that are joined to them.
func (u use) scopes(before, after []item) (targeted, joined scope) {
	targeted, names := make(scope, len(before)), map[string]bool{}
	// A pattern may match a name that only the conversion makes up.
	everything := strings.ContainsAny(u.patch.target().Get("name").Text(), patternSyntax)
	for i, it := range before {
		patched := it.Object != after[i].Object
		targeted[i] = patched || u.couldSelect(it)
		if !targeted[i] {
			continue
		}
		everything = everything || patched && (karpenter.IsGlobalSettings(it.Object) ||
			after[i].Object != nil && karpenter.IsGlobalSettings(after[i].Object))
		for _, name := range slices.Concat(it.links(), after[i].links()) {
			names[name] = true
		}
	}
	if everything {
		targeted = slices.Repeat(scope{true}, len(before))
		return targeted, targeted
	}
	links := make([][]string, len(before))
	joined = slices.Clone(targeted)
	for i, it := range before {
		links[i] = it.links()
		joined[i] = joined[i] || it.relevant && karpenter.IsGlobalSettings(it.Object)
	}
	for grew := true; grew; {
		grew = false
		for i := range before {
			if joined[i] || !slices.ContainsFunc(links[i], func(name string) bool { return names[name] }) {
				continue
			}
			joined[i], grew = true, true
			for _, name := range links[i] {
				names[name] = true
			}
		}
	}
	return targeted, joined
}

// couldSelect leaves out the kind and the API version, which a translation changes.
func (u use) couldSelect(it item) bool {
	if target := u.patch.target(); target != nil {
		return it.matchesMetadata(target)
	}
	return it.hadName(u.document.Name())
}

// derivedSuffix ends the name of an EC2NodeClass that is a copy of another, or was made from a Provisioner.
var derivedSuffix = regexp.MustCompile(`(-[0-9a-f]{8}|-inline)+$`)

// links returns the names by which a NodePool or EC2NodeClass is joined to others. Those that the conversion
// derives from one another come out equal, also where it has to cut one short.
func (it item) links() []string {
	const neverCut = 40
	if it.Object == nil || !karpenter.IsNodePool(it.Object) && !karpenter.IsNodeClass(it.Object) {
		return nil
	}
	names := append(slices.Clone(it.names), it.Name())
	if class := karpenter.NodeClassName(it.Object); class != nil {
		names = append(names, class.Value)
	}
	for i, name := range names {
		name = derivedSuffix.ReplaceAllString(name, "")
		names[i] = name[:min(len(name), neverCut)]
	}
	return names
}

// withoutEquivalents keeps, of the NodePools that have the same EC2NodeClass and kubelet, the first by name.
// The EC2NodeClass cannot tell the others from that one.
func (s scope) withoutEquivalents(items []item, targeted scope) scope {
	poolsNamed := map[string]int{}
	for _, it := range s.of(items) {
		if karpenter.IsNodePool(it.Object) {
			poolsNamed[it.Name()]++
		} else if it.Annotation(config.Group+"/keep-name-for") != nil {
			return s
		}
	}
	fewer, first := slices.Clone(s), map[equivalenceKey]int{}
	for i, it := range items {
		if !s[i] || targeted[i] || !karpenter.IsNodePool(it.Object) || karpenter.NodeClassName(it.Object) == nil || poolsNamed[it.Name()] > 1 {
			continue
		}
		key := equivalenceKeyOf(it.Object)
		switch other, seen := first[key]; {
		case !seen:
			first[key] = i
		case it.Name() < items[other].Name():
			first[key], fewer[other] = i, false
		default:
			fewer[i] = false
		}
	}
	return fewer
}

// An equivalenceKey is all that an EC2NodeClass learns from one of its NodePools.
type equivalenceKey struct{ apiVersion, folder, class, kubelet, alphaKubelet, annotation string }

func equivalenceKeyOf(pool *manifest.Object) equivalenceKey {
	return equivalenceKey{
		apiVersion:   pool.APIVersion(),
		folder:       path.Dir(pool.File),
		class:        describe(pool.Root.At(karpenter.ReferencePath(pool))),
		kubelet:      describe(pool.Root.At("spec.template.spec.kubelet")),
		alphaKubelet: describe(pool.Root.At("spec.kubeletConfiguration")),
		annotation:   pool.Annotation(karpenter.KubeletAnnotation).Text(),
	}
}
