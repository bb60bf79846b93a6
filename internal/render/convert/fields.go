package convert

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The checks in this file use the tables of known releases, so they work without CRDs and with validate: false.

// A schema gives, for the path of each map with named fields, those names.
type schema map[string][]string

// schemas remembers the schema of each header.
type schemas struct{ byHeader sync.Map }

// lastServing is the release that knows every field that a generation ever had before conversion stopped.
func lastServing(g karpenter.Generation) release.Release {
	if g == alpha {
		return release.MustParse("0.32.0").LastPatch()
	}
	return release.MustParse("1.0.0").LastPatch()
}

func (c *schemas) of(g karpenter.Generation, h karpenter.Header) schema {
	if known, ok := c.byHeader.Load(h); ok {
		return known.(schema)
	}
	s := schema{}
	for _, path := range lastServing(g).Fields(h.APIVersion, h.Kind) {
		if i := strings.LastIndexByte(path, '.'); i >= 0 {
			s[path[:i]] = append(s[path[:i]], path[i+1:])
		}
	}
	c.byHeader.Store(h, s)
	return s
}

// visitFields calls visit for each node under spec, with its keys and its path as the release
// tables write it. It goes below a node only if visit returns true. Visit may remove the node.
func visitFields(o *manifest.Object, visit func(keys []string, path string, n *manifest.Node) bool) {
	var descend func([]string, string, *manifest.Node)
	descend = func(keys []string, path string, n *manifest.Node) {
		for i, child := range slices.Backward(slices.Clone(n.Children)) {
			key, below := child.Key, path+"."+child.Key
			if n.Kind == manifest.List {
				key, below = strconv.Itoa(i), path+"[]"
			}
			if keys := append(keys, key); visit(keys, below, child) {
				descend(keys, below, child)
			}
		}
	}
	descend(append(make([]string, 0, 16), "spec"), "spec", o.Root.Get("spec"))
}

// sourceFields refuses what an object that is about to be converted cannot have.
func sourceFields(e *Edit) {
	if !e.willConvert() {
		return
	}
	if e.generation() == v1 {
		tooNewFor(e, lastServing(v1))
	}
	known := e.schemas.of(e.generation(), karpenter.HeaderOf(e.Object))
	visitFields(e.Object, func(keys []string, path string, n *manifest.Node) bool {
		names := known[strings.TrimSuffix(path, "."+n.Key)]
		if n.Key == "" || names == nil || slices.Contains(names, n.Key) || e.placeholders.In(n.Key) {
			return true
		}
		if len(e.findings) < finding.MostForAnObject {
			e.findings.Add(e.finding(finding.UnknownField, keys,
				fmt.Sprintf("%s has no field %s here, so Karpenter ignores it.", e.Version(), n.Key), e.fixUnknown(path, n.Key, names)))
		} else if !e.options.Allows(finding.UnknownField) {
			return false
		}
		if e.options.Allows(finding.UnknownField) {
			// The output will be used, so it can hold no stand-in, and validation has to see an item that is left empty.
			e.Root.Get(keys[:len(keys)-1]...).Remove(n.Key)
		} else {
			e.discard(keys)
		}
		return false
	})
}

func (e *Edit) fixUnknown(path, key string, names []string) string {
	for g := e.generation() + 1; g <= v1; g++ {
		h := g.NodeClass()
		if e.isPool() {
			h = g.NodePool()
		}
		if slices.Contains(e.schemas.of(g, h)[strings.TrimSuffix(path, "."+key)], key) {
			return fmt.Sprintf("It belongs to %s. Delete it, or migrate the object first and add it then.", h.APIVersion)
		}
	}
	return fmt.Sprintf("Delete it, or check its indentation and spelling; the nearest field is %s.", config.Nearest(key, names))
}

// tooNew refuses the fields, values and label keys that only a later release has.
func tooNew(e *Edit) {
	tooNewFor(e, e.target)
}

func tooNewFor(e *Edit, r release.Release) {
	if r.Compare(release.Newest()) >= 0 {
		return
	}
	h := karpenter.HeaderOf(e.Object)
	visitFields(e.Object, func(keys []string, path string, n *manifest.Node) bool {
		if !n.Exists() {
			return false
		}
		refuse := func(what string, first release.Release) {
			e.findings.Add(e.finding(finding.TooNew, keys,
				fmt.Sprintf("%s requires Karpenter %s or later, and the target is %s.", what, first, e.target),
				fmt.Sprintf("Use Karpenter %s or later, or %s.", first, instead(n))))
		}
		if first, lacks := r.Lacks(h.APIVersion, h.Kind, path, ""); lacks {
			refuse("The field "+n.Key, first)
			e.discard(keys)
			if path == "spec.instanceProfile" {
				e.markUnknown("spec.role")
			}
			return false
		}
		if first, lacks := lacksValue(r, h, path, n); lacks {
			refuse("The value "+n.Value, first)
			n.SetText(Unknown)
			return true
		}
		if !strings.HasPrefix(path, nodeLabels) {
			return true
		}
		if first, lacks := r.LacksLabel(n.Key); lacks {
			refuse("The label "+n.Key, first)
			e.at(nodeLabels).Remove(n.Key)
		}
		return true
	})
}

func lacksValue(r release.Release, h karpenter.Header, path string, n *manifest.Node) (release.Release, bool) {
	switch {
	case n.Kind != manifest.String || n.Value == "":
		return release.Release{}, false
	case path == template+".requirements[].key":
		return r.LacksLabel(n.Value)
	case path == amiTerms+"[].alias" && h == v1.NodeClass():
		name, _, _ := strings.Cut(n.Value, "@")
		return r.Lacks(h.APIVersion, h.Kind, amiFamily, familyOf(name))
	}
	return r.Lacks(h.APIVersion, h.Kind, path, n.Value)
}

// instead says how to do without a value.
func instead(n *manifest.Node) string {
	switch {
	case n.Value == "Gte":
		return "write Gt with a value one lower"
	case n.Value == "Lte":
		return "write Lt with a value one higher"
	case n.Key == "budgets":
		return "remove the budgets, which ends any disruption freeze that they set"
	case n.Key == "instanceProfile":
		return "set role instead"
	}
	return "remove it"
}
