package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// The identity of the config object.
const (
	Group      = "karpenter-render.dev"
	APIVersion = Group + "/v1"
	Kind       = "KarpenterRender"
)

// IsObject reports whether an object is, or is meant to be, a KarpenterRender.
func IsObject(o *manifest.Object) bool {
	return o.Group() == Group && !IsClusters(o) || o.Kind() == Kind
}

// FromInput reads the KarpenterRender objects that lie among the input. They must agree.
func FromInput(objects []*manifest.Object) (Layer, finding.List) {
	var first *manifest.Object
	var layer Layer
	var findings finding.List
	for _, o := range objects {
		switch {
		case !IsObject(o):
		case first == nil:
			first = o
			layer, findings = FromObject(o)
		case !o.Root.Get("spec").Equal(first.Root.Get("spec")):
			findings.Add(o.Finding(finding.ConflictingSetup, "spec",
				fmt.Sprintf("This %s differs from the one at %s.", Kind, first.Place()), "Keep one of them in this input."))
		}
	}
	return layer, findings
}

// FromObject reads a KarpenterRender object, or the data of a ConfigMap.
func FromObject(o *manifest.Object) (Layer, finding.List) {
	findings := slices.Clone(o.Repeats)
	section := "spec"
	switch {
	case o.APIVersion() == "v1" && o.Kind() == "ConfigMap":
		section = "data"
	case o.APIVersion() != APIVersion || o.Kind() != Kind:
		findings.Add(o.Finding(finding.InvalidOption, "apiVersion",
			fmt.Sprintf("%s %s is not a config object.", o.APIVersion(), o.Kind()),
			"Use apiVersion "+APIVersion+" with kind "+Kind+", or a ConfigMap."))
		return nil, findings
	}
	for _, entry := range o.Root.Entries() {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", section}, entry.Key) {
			findings.Add(o.FindingAt(finding.UnknownOption, []string{entry.Key},
				fmt.Sprintf("A config object has no field %q.", entry.Key), "Put the options under "+section+"."))
		}
	}
	if n := o.Root.Get(section); n.Exists() && n.Kind != manifest.Map {
		findings.Add(o.Finding(finding.InvalidOption, section, section+" is "+n.Kind.String()+", not a map.",
			"Write one option a line, as name: value."))
	}
	var layer Layer
	for _, entry := range o.Root.Get(section).Entries() {
		value, problem, fix := valueOf(entry, section == "data")
		if problem != "" {
			findings.Add(o.FindingAt(finding.InvalidOption, []string{section, entry.Key}, problem, fix))
			continue
		}
		layer = append(layer, Setting{Name: entry.Key, Value: value, Position: entry.Position})
	}
	return layer, findings
}

// spellingSurvived matches the numbers that no integration can have shortened, as kustomize does 1.10 to 1.1.
var spellingSurvived = regexp.MustCompile(`\.(0|\d\d+)$`)

// valueOf returns a field's value as text, or says why it has none.
func valueOf(n *manifest.Node, inConfigMap bool) (value, problem, fix string) {
	table := Table()
	i := slices.IndexFunc(table, func(row Option) bool { return row.Name == n.Key })
	if i < 0 {
		return "", "", ""
	}
	switch row := table[i]; {
	case row.Type == Version && n.Kind == manifest.Number && (!inConfigMap || !spellingSurvived.MatchString(n.Spelt())):
		return "", fmt.Sprintf("The option %s is the number %s. YAML reads 1.10 as 1.1, so a version must be a string.", n.Key, n.Spelt()),
			"Put the version in quotes."
	case row.Type == List && n.Kind == manifest.List:
		var items []string
		for _, item := range n.Children {
			if item.Kind != manifest.String {
				return "", fmt.Sprintf("An item of %s is %s.", n.Key, item.Kind), "List only names."
			}
			items = append(items, item.Value)
		}
		return strings.Join(items, ","), "", ""
	case n.Kind == manifest.Map || n.Kind == manifest.List:
		return "", fmt.Sprintf("The option %s is %s.", n.Key, n.Kind), "Give it a single value."
	case n.Text() == "false" && slices.Contains(row.Choices, WorkloadsOff):
		// YAML 1.1 reads a bare off as false, and an integration may already have rewritten it so.
		return WorkloadsOff, "", ""
	}
	return n.Spelt(), "", ""
}

// NewObject returns the KarpenterRender object that holds some settings. Of two for one option, the later wins.
func NewObject(layer Layer, at finding.Position) *manifest.Object {
	spec := manifest.NewMap()
	for _, setting := range layer {
		if setting.Value != "" {
			spec.Set(setting.Name, manifest.NewString(setting.Value)).Position = setting.Position
		}
	}
	o := manifest.New(manifest.NewMap(
		manifest.NewString(APIVersion).Named("apiVersion"), manifest.NewString(Kind).Named("kind"), spec.Named("spec")))
	o.Position = at
	return o
}
