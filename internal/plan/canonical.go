package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// nodeOf turns unstructured data into a tree with sorted keys.
func nodeOf(data any) *manifest.Node {
	switch data := data.(type) {
	case map[string]any:
		n := manifest.NewMap()
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if value := nodeOf(data[key]); value != nil {
				n.Children = append(n.Children, value.Named(key))
			}
		}
		return n
	case []any:
		n := manifest.NewList()
		for _, item := range data {
			if value := nodeOf(item); value != nil {
				n.Append(value)
			}
		}
		return n
	case string:
		return manifest.NewString(data)
	case bool:
		return manifest.NewBool(data)
	case nil:
		return nil
	}
	return &manifest.Node{Kind: manifest.Number, Value: fmt.Sprint(data)}
}

// annotatedKubelet returns the kubelet that Karpenter's webhook keeps in a pool's annotation, or nil.
func annotatedKubelet(pool *manifest.Object) *manifest.Node {
	annotation := pool.Annotation(karpenter.KubeletAnnotation)
	if annotation == nil {
		return nil
	}
	var fields map[string]any
	if json.Unmarshal([]byte(annotation.Text()), &fields) != nil {
		return manifest.NewString(annotation.Text())
	}
	return canonical(manifest.NewMap(nodeOf(fields).Named("kubelet"))).Get("kubelet")
}

// canonical rewrites a spec so that two spellings are equal exactly when the controller decodes
// them to the same Go value. It hashes that value, leaving out the fields that are zero.
func canonical(spec *manifest.Node) *manifest.Node {
	for _, path := range []string{
		"template.spec.expireAfter", "template.spec.terminationGracePeriod",
		"disruption.expireAfter", "disruption.consolidateAfter", "disruption.budgets.*.duration",
		"kubelet.evictionSoftGracePeriod.*", "kubeletConfiguration.evictionSoftGracePeriod.*", "template.spec.kubelet.evictionSoftGracePeriod.*",
	} {
		for _, n := range matches(spec, path) {
			if d, err := time.ParseDuration(n.Text()); err == nil {
				n.SetText(shortDuration(d))
			}
		}
	}
	for _, n := range matches(spec, "blockDeviceMappings.*.ebs.volumeSize") {
		if q, err := resource.ParseQuantity(n.Text()); err == nil {
			n.SetText(q.String())
		}
	}
	// These are no pointers in Go, so their zero value is the same as none.
	for _, zero := range []struct{ parent, key, text string }{
		{"", "role", ""},
		{"blockDeviceMappings.*", "rootVolume", "false"},
		{"taints.*", "value", ""}, {"startupTaints.*", "value", ""},
		{"template.spec.taints.*", "value", ""}, {"template.spec.startupTaints.*", "value", ""},
		{"template.spec.nodeClassRef", "kind", ""}, {"template.spec.nodeClassRef", "apiVersion", ""},
	} {
		for _, n := range matches(spec, zero.parent) {
			n.RemoveFunc(func(entry *manifest.Node) bool { return entry.Key == zero.key && entry.Text() == zero.text })
		}
	}
	spec.DropEmpty("template.metadata")
	spec.DropEmpty("template.spec.resources")
	sortLists(spec)
	return spec
}

// matches returns the nodes at a dotted path in which * stands for every entry or item.
func matches(n *manifest.Node, path string) []*manifest.Node {
	if n == nil {
		return nil
	}
	if path == "" {
		return []*manifest.Node{n}
	}
	key, rest, _ := strings.Cut(path, ".")
	if key != "*" {
		return matches(n.Get(key), rest)
	}
	var found []*manifest.Node
	for _, child := range n.Children {
		found = append(found, matches(child, rest)...)
	}
	return found
}

// sortLists is sound because the controller hashes every list as a set.
func sortLists(n *manifest.Node) {
	for _, child := range n.Children {
		sortLists(child)
	}
	slices.SortFunc(n.Items(), func(a, b *manifest.Node) int { return strings.Compare(compact(a), compact(b)) })
}

// compact prints a value on one line. Equal values of canonical specs give equal text.
func compact(n *manifest.Node) string {
	if n == nil {
		return ""
	}
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		parts[i] = compact(child)
		if n.Kind == manifest.Map {
			parts[i] = child.Key + ":" + parts[i]
		}
	}
	switch n.Kind {
	case manifest.Map:
		return "{" + strings.Join(parts, ",") + "}"
	case manifest.List:
		return "[" + strings.Join(parts, ",") + "]"
	case manifest.String:
		return fmt.Sprintf("%q", n.Value)
	default:
		return n.Value
	}
}

// shortDuration prints 720h where Go prints 720h0m0s.
func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// effectiveFamily is the AMI family that a v1 class is hashed with: its own, else its alias's.
func effectiveFamily(spec *manifest.Node) string {
	if family := spec.Get("amiFamily"); family.Exists() {
		return family.Text()
	}
	for _, alias := range matches(spec, "amiSelectorTerms.*.alias") {
		family, _, _ := strings.Cut(alias.Text(), "@")
		if strings.HasPrefix(family, "al") {
			return strings.ToUpper(family)
		}
		if family != "" {
			return strings.ToUpper(family[:1]) + family[1:]
		}
	}
	return "Custom"
}
