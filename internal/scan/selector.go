package scan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// A selection is what a patch, a replacement or an ignoreDifferences entry applies to. The zero value is unknown.
type selection struct {
	// kinds are those of Karpenter's that it may select.
	kinds []karpenter.Kind
	// other says that it selects something that is not Karpenter's.
	other bool
	// doubtful says that it names only the kind NodePool, and that another project's may be meant.
	doubtful bool
}

// selectionOf reads a selector's group and kind, which kustomize takes as regular expressions.
func selectionOf(group, kind string) selection {
	if group == "" && kind == "" {
		return selection{}
	}
	var s selection
	for _, k := range karpenter.Kinds() {
		if matchesPattern(group, k.Group) && matchesPattern(kind, k.Name) {
			s.kinds = append(s.kinds, k)
		}
	}
	s.other = len(s.kinds) == 0
	// A pattern that takes any kind, such as .*, says nothing.
	if group == "" && matchesPattern(kind, "Deployment") {
		return selection{other: s.other}
	}
	return s
}

func matchesPattern(pattern, text string) bool {
	if pattern == "" || pattern == text {
		return true
	}
	if !strings.ContainsAny(pattern, `*+?|([\^$`) {
		return false
	}
	matches, err := regexp.MatchString("^(?:"+pattern+")$", text)
	return err == nil && matches
}

// selects reports whether the selection has a kind, or the alpha kind that it replaced.
func (s selection) selects(kind string) bool {
	return slices.ContainsFunc(s.kinds, func(k karpenter.Kind) bool { return k.Current() == kind })
}

// covers reports whether a change's field path is Karpenter's in text with this selection.
func (s selection) covers(c release.Change) bool {
	switch c.Elsewhere {
	case release.Rarely:
		return !s.other
	case release.Often:
		return s.selects(c.Kind) && !s.doubtful
	}
	return true
}

// selectorOf returns the map that says what a patch, a replacement or an ignoreDifferences entry is for, if m is one.
func selectorOf(m *manifest.Node) *manifest.Node {
	if cmp.Or(m.Get("jsonPointers"), m.Get("jqPathExpressions"), m.Get("fieldPath")) != nil {
		return m
	}
	return cmp.Or(m.Get("target"), m.Get("select"))
}

// An inventory is what all the files together say about the objects that patches may select.
type inventory struct {
	files map[string]*outline.File
	// ourNodePools and otherNodePools have the names of Karpenter's NodePools, and of other projects', such as HyperShift.
	ourNodePools, otherNodePools []string
	mentionsKarpenter            bool
	// hasOldNodeClasses says that patches were probably written for an API before v1.
	hasOldNodeClasses bool
}

func newInventory(files []*outline.File) inventory {
	inv := inventory{files: map[string]*outline.File{}}
	for _, f := range files {
		inv.files[f.Path] = f
		inv.mentionsKarpenter = inv.mentionsKarpenter || strings.Contains(f.Path+f.Text, "arpenter")
		for _, root := range f.Roots {
			header := karpenter.Header{APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text()}
			name := root.At("metadata.name").Text()
			switch {
			case header == karpenter.Alpha.NodeClass(), header == karpenter.Beta.NodeClass():
				inv.hasOldNodeClasses = true
			case header.Kind != karpenter.NodePool:
			case groupOf(header.APIVersion) == karpenter.CoreGroup:
				inv.ourNodePools = append(inv.ourNodePools, name)
			default:
				inv.otherNodePools = append(inv.otherNodePools, name)
			}
		}
	}
	return inv
}

func groupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// selection says what a selector and the patch documents that go with it apply to. Either may be missing.
func (inv inventory) selection(selector *manifest.Node, documents []*manifest.Node) selection {
	group, kind := selector.Get("group").Text(), selector.Get("kind").Text()
	for _, document := range documents {
		// With a target, kustomize ignores a patch's own header, which is then often a placeholder.
		if own := document.Get("kind").Text(); own != "" && (selector == nil || own == kind) {
			group, kind = cmp.Or(group, groupOf(document.Get("apiVersion").Text())), own
		}
	}
	s := selectionOf(group, kind)
	s.doubtful = group == "" && kind == karpenter.NodePool && inv.mayBeAnotherNodePool(selector.Get("name").Text(), documents)
	return s
}

// mayBeAnotherNodePool decides by the fields that the patch names, then by the NodePools that the files define.
func (inv inventory) mayBeAnotherNodePool(name string, documents []*manifest.Node) bool {
	unknownField := false
	for _, document := range documents {
		for _, f := range patchedFields(document) {
			below, inSpec := strings.CutPrefix(f.path, "spec.")
			key, _, _ := strings.Cut(below, ".")
			if inSpec && (key == "template" || key == "disruption") {
				return false
			}
			unknownField = unknownField || inSpec && !isNodePoolField("spec."+key)
		}
	}
	named := func(other string) bool { return matchesPattern(name, other) }
	switch {
	case unknownField:
		return true
	case slices.ContainsFunc(inv.ourNodePools, named):
		return false
	}
	return slices.ContainsFunc(inv.otherNodePools, named) || !inv.mentionsKarpenter
}

func isNodePoolField(path string) bool {
	newest := release.Newest()
	_, removed := newest.Removed(release.Field, karpenter.NodePool, path)
	return removed || newest.HasField(newest.Storage(karpenter.NodePool), karpenter.NodePool, path)
}
