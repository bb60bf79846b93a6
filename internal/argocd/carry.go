package argocd

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// carry turns a helm, kustomize or directory block into parameters, and has
// check take each one, so that what the plugin would refuse is refused now.
func (a *adopter) carry(path string, block *manifest.Node, check *Parameters) []*manifest.Node {
	if block.Exists() && !block.Is(manifest.Map) {
		a.report(finding.NotAdoptable, path, fmt.Sprintf("%s is %s, not a map.", block.Key, block.Kind),
			"Write one option a line, as name: value.")
	}
	var nodes []*manifest.Node
	for _, option := range block.Entries() {
		at := path + "." + option.Key
		if blank(option) {
			// Succeed keeps the comments of the children that it is shown.
			block.AddComments(option.Comments()...)
			continue
		}
		for _, node := range a.convert(at, block.Key+"."+option.Key, option) {
			nodes = append(nodes, node)
			a.verify(at, node, check)
		}
	}
	return nodes
}

// blank reports whether an option says nothing. An empty valuesObject does: it hides values.
func blank(option *manifest.Node) bool {
	if option.Key == "jsonnet" && option.Is(manifest.Map) {
		return !slices.ContainsFunc(option.Children, func(n *manifest.Node) bool { return !n.Empty() })
	}
	return !option.Exists() || option.Empty() && option.Key != "valuesObject"
}

func (a *adopter) verify(at string, node *manifest.Node, check *Parameters) {
	var one parameter
	encoded, err := node.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(encoded, &one)
	}
	if err != nil {
		a.report(finding.InvalidOption, at, "The option does not have the form that Argo CD defines for it.", "Correct the value.")
		return
	}
	for _, f := range check.take(one) {
		// What an ApplicationSet has yet to fill in cannot be checked.
		if f.Code != finding.InvalidOption || !strings.Contains(string(encoded), "{{") {
			a.report(f.Code, at, f.Message, f.Fix)
		}
	}
}

// convert reuses the option's nodes where it can, which keeps their comments and spelling.
func (a *adopter) convert(at, name string, option *manifest.Node) []*manifest.Node {
	switch name {
	case "helm.parameters":
		return a.namedLists(at, option, "value", func(item *manifest.Node) string {
			if item.Get("forceString").Text() == "true" {
				return "helm.stringParameters"
			}
			return name
		})
	case "helm.fileParameters":
		return a.namedLists(at, option, "path", func(*manifest.Node) string { return name })
	case "kustomize.replicas":
		return a.namedLists(at, option, "count", func(*manifest.Node) string { return name })
	case "helm.valuesObject", "kustomize.patches", "directory.jsonnet":
		return []*manifest.Node{parameterNode(name, stringShape, a.asText(at, option))}
	}
	for _, n := range option.Walk() {
		quote(n)
	}
	shape := stringShape
	switch option.Kind {
	case manifest.List:
		shape = arrayShape
	case manifest.Map:
		shape = mapShape
	}
	return []*manifest.Node{parameterNode(name, shape, option)}
}

// quote makes a scalar a string, since a parameter holds nothing else.
func quote(n *manifest.Node) {
	switch n.Kind {
	case manifest.Number:
		n.SetText(n.Spelt())
	case manifest.Bool, manifest.Null:
		n.SetText(n.Text())
	}
}

// namedLists turns a list of {name, <valueKey>} into one map parameter for each name that into gives.
func (a *adopter) namedLists(at string, option *manifest.Node, valueKey string, into func(item *manifest.Node) string) []*manifest.Node {
	isUnnamed := func(item *manifest.Node) bool { return item.Get("name").Text() == "" }
	if !option.Is(manifest.List) || slices.ContainsFunc(option.Children, isUnnamed) {
		a.report(finding.InvalidOption, at, fmt.Sprintf("%s is not a list of named items.", option.Key),
			fmt.Sprintf("Give each item a name and a %s.", valueKey))
		return nil
	}
	var nodes []*manifest.Node
	maps := map[string]*manifest.Node{}
	for _, item := range option.Children {
		name := into(item)
		if maps[name] == nil {
			maps[name] = manifest.NewMap()
			nodes = append(nodes, parameterNode(name, mapShape, maps[name]))
		}
		value := item.Take(valueKey)
		if value == nil {
			value = manifest.NewString("")
		}
		quote(value)
		maps[name].Set(item.Get("name").Text(), value.Succeed(item))
	}
	option.Children = nil
	nodes[0].Succeed(option)
	return nodes
}

// asText writes a nested value as YAML text, its comments included.
func (a *adopter) asText(at string, option *manifest.Node) *manifest.Node {
	body := (&manifest.Node{Kind: option.Kind, Value: option.Value, Children: option.Children}).Clone()
	option.Children = nil

	// An ApplicationSet fills in this text before it is parsed, so a template goes
	// in single quotes, where its own double quotes need no escape.
	var templates []string
	templated := false
	for _, n := range body.Walk() {
		for i, child := range n.Children {
			if !a.isSet() || !strings.Contains(child.Value, "{{") {
				continue
			}
			templated = true
			if !strings.Contains(child.Value, "\n") {
				token := fmt.Sprintf("karpenter-render-template-%d-", len(templates))
				templates = append(templates, token, "'"+strings.ReplaceAll(child.Value, "'", "''")+"'")
				n.Children[i] = manifest.NewString(token).Named(child.Key).Succeed(child)
			}
		}
	}
	if templated {
		a.report(finding.TemplateInText, at, fmt.Sprintf("%s becomes YAML text, so what the generator fills in is now read as YAML.", option.Key),
			"Check that no value filled in here holds a single quote or a line break.")
	}
	text, err := body.YAML()
	if err != nil {
		a.report(finding.InvalidOption, at, fmt.Sprintf("The option cannot be written as text: %v.", err), "Simplify the value.")
	}
	return manifest.NewString(strings.NewReplacer(templates...).Replace(text)).Succeed(option)
}
