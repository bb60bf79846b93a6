package fn

import (
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The orchestrators' YAML printer adds a newline to a folded (>) scalar before each indented line, and at
// the end of a >+ one. It does so when it hands a file to a function, and again when it writes the
// file back. In userData that would replace every node, so the first is undone here, and the second
// prevented by answering in another style.

var (
	foldedHeader  = regexp.MustCompile(`(?m)[:-] +>[-+\d]*( +#.*)?$`)
	beforeIndent  = regexp.MustCompile(`(?m)^([^ \t\n].*\n)\n(\n*[ \t])`)
	afterLastLine = regexp.MustCompile(`(?m)^([^ \t\n].*\n)\n(\n+)\z`)
)

// unfold returns an item with its folded scalars as they are in its file.
func unfold(o *manifest.Object) *manifest.Object {
	if text, _ := o.YAML(); !strings.Contains(text, " >") || !foldedHeader.MatchString(text) || pathOf(o.Parsed()) == "" ||
		len(o.Repeats) > 0 {
		return o
	}
	restored, changed := o.Edit(), false
	for _, n := range restored.Root.Walk() {
		if !n.Folded() {
			continue
		}
		original := afterLastLine.ReplaceAllString(beforeIndent.ReplaceAllString(n.Value, "$1$2"), "$1$2")
		if original != n.Value && reprinted(original) == n.Value {
			n.SetText(original)
		}
		n.Respell()
		changed = true
	}
	if !changed {
		return o
	}
	return restored
}

// reprinted is what an orchestrator makes of a folded scalar.
func reprinted(value string) string {
	var read string
	text, err := yaml.Marshal(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.FoldedStyle, Value: value})
	if err != nil || yaml.Unmarshal(text, &read) != nil {
		return value
	}
	return read
}
