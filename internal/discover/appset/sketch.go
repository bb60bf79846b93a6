package appset

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// Sketch returns an ApplicationSet's template as an Application, without evaluating a generator. A parameter is filled
// in where every generator gives it the same value, and every other tag is left as it is written.
// It tells what an ApplicationSet that cannot be expanded is about, and is never what a cluster receives.
func Sketch(set *manifest.Object) *manifest.Object {
	spec := set.Parsed().Root.Get("spec")
	template := spec.Get("template")
	if !template.Is(manifest.Map) {
		template = &manifest.Node{Kind: manifest.Map, Position: set.Position}
	}
	var all []constants
	var generators []*manifest.Node
	for _, entry := range spec.Get("generators").Items() {
		for _, generator := range generatorsOf(entry) {
			all, generators = append(all, constantsOf(generator)), append(generators, generator)
		}
	}
	s := sketcher{renderer: newRenderer(spec, &budget{})}
	s.known = agreed(all).parameters(s.renderer.goTemplate)
	root := newApplication(commonTemplate(template, generators)).Clone()
	if patch := s.patch(spec.Get("templatePatch")); patch.Is(manifest.Map) {
		root = mergePatch(root, patch)
	}
	for _, n := range root.Walk() {
		n.Key = s.fill(n.Key)
		written := n.Value
		if n.Value = s.fill(written); n.Value == written {
			continue
		}
		if at, ok := s.known.writtenAt(n.Value, written); ok {
			n.Position = at
		}
	}
	setNamespace(root, set)
	return &manifest.Object{Root: root, Position: set.Position, Tree: set.Tree}
}

// commonTemplate lets the generators' own templates win if they agree, and otherwise only fill what is empty.
func commonTemplate(template *manifest.Node, generators []*manifest.Node) *manifest.Node {
	same := len(generators) > 0
	for _, generator := range generators {
		same = same && generator.Get("template").Equal(generators[0].Get("template"))
	}
	if same {
		return overlay(generators[0].Get("template"), template)
	}
	for _, generator := range generators {
		template = overlay(template, generator.Get("template"))
	}
	return template
}

// constants holds a generator's parameters by their keys, joined with keySeparator. One that varies is nil.
type constants map[string]*manifest.Node

const keySeparator = "\x00"

func (c constants) add(prefix string, fields *manifest.Node) constants {
	for _, field := range fields.Entries() {
		if field.Is(manifest.Map) {
			c.add(prefix+field.Key+keySeparator, field)
		} else {
			c[prefix+field.Key] = field
		}
	}
	return c
}

func constantsOf(generator *manifest.Node) constants {
	switch generator.Key {
	case "list":
		var all []constants
		for _, element := range generator.Get("elements").Items() {
			all = append(all, constants{}.add("", element))
		}
		if generator.Get("elementsYaml").Text() != "" {
			all = append(all, constants{})
		}
		return agreed(all)
	case "matrix", "merge":
		return combinedConstants(generator)
	}
	return constants{}.add("values"+keySeparator, generator.Get("values"))
}

func combinedConstants(generator *manifest.Node) constants {
	c := constants{}
	for i, entry := range generator.Get("generators").Items() {
		for _, child := range generatorsOf(entry) {
			for key, value := range constantsOf(child) {
				first, found := c[key]
				switch {
				case i == 0 || generator.Key == "matrix" && !found:
					c[key] = value
				case generator.Key == "merge" && !first.Equal(value):
					c[key] = nil
				}
			}
		}
	}
	return c
}

func agreed(all []constants) constants {
	c, count := constants{}, map[string]int{}
	for _, one := range all {
		for key, value := range one {
			if count[key]++; count[key] == 1 {
				c[key] = value
			} else if !c[key].Equal(value) {
				c[key] = nil
			}
		}
	}
	for key := range c {
		if count[key] < len(all) {
			c[key] = nil
		}
	}
	return c
}

func (c constants) parameters(nested bool) parameters {
	p := parameters{data: map[string]any{}}
	var written []*manifest.Node
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if !c[key].Exists() {
			continue
		}
		written = append(written, c[key])
		keys := strings.Split(key, keySeparator)
		if !nested {
			keys = []string{strings.Join(keys, ".")}
		}
		fields := p.data
		for _, name := range keys[:len(keys)-1] {
			inner, ok := fields[name].(map[string]any)
			if !ok {
				inner = map[string]any{}
				fields[name] = inner
			}
			fields = inner
		}
		fields[keys[len(keys)-1]] = jsonValue(c[key])
	}
	p.origins = []origin{newOrigin(written...)}
	return p
}

var (
	anyTag = regexp.MustCompile(`\{\{.*?\}\}`)
	// trimmedTag takes in the space that {{- and -}} remove.
	trimmedTag = regexp.MustCompile(`(?:\s*\{\{- |\{\{).*?(?: -\}\}\s*|\}\})`)
	// rebindsDot finds the actions within which a field is not a parameter.
	rebindsDot = regexp.MustCompile(`\{\{-?\s*(else\s+)?(range|with|define|block)\b`)
	// seesAbsence finds what would take an unknown parameter for one that is not set.
	seesAbsence = regexp.MustCompile(`[{\s(]\.[\s)|}]|\$|[{\s(|](hasKey|dig|get|keys|values|len|toYaml|toJson)\s|` +
		`\bindex\b.*\bdefault\b|\bdefault\b.*\bindex\b`)
	onlyTags  = regexp.MustCompile(`(?m)^[ \t]*(\{\{[^\n{}]*\}\}[ \t]*)+$`)
	hiddenTag = regexp.MustCompile(`TEMPLATETAG(\d+)X`)
)

type sketcher struct {
	renderer *renderer
	known    parameters
}

// fill renders each tag by itself, and keeps those that need an unknown parameter.
func (s sketcher) fill(text string) string {
	if len(s.known.data) == 0 || s.renderer.goTemplate && rebindsDot.MatchString(text) {
		return text
	}
	return trimmedTag.ReplaceAllStringFunc(text, func(tag string) string {
		if s.renderer.goTemplate && seesAbsence.MatchString(tag) {
			return tag
		}
		filled, err := s.renderer.text(tag, s.known, true)
		if err != nil || filled == "<no value>" {
			return tag
		}
		return filled
	})
}

// patch reads templatePatch with its tags as plain text, and with every branch of a condition taken.
// It returns nil if that is not YAML.
func (s sketcher) patch(written *manifest.Node) *manifest.Node {
	if !written.Is(manifest.String) {
		return nil
	}
	var tags []string
	text := anyTag.ReplaceAllStringFunc(onlyTags.ReplaceAllString(written.Value, ""), func(tag string) string {
		tags = append(tags, tag)
		return "TEMPLATETAG" + strconv.Itoa(len(tags)-1) + "X"
	})
	patch, err := readEmbedded(text, written, parameters{})
	if err != nil {
		return nil
	}
	restore := func(hidden string) string {
		if i, err := strconv.Atoi(hiddenTag.FindStringSubmatch(hidden)[1]); err == nil && i < len(tags) {
			return tags[i]
		}
		return hidden
	}
	for _, n := range patch.Walk() {
		n.Key, n.Value = hiddenTag.ReplaceAllStringFunc(n.Key, restore), hiddenTag.ReplaceAllStringFunc(n.Value, restore)
		// What is null here was the heading of a dropped line, and must not delete anything.
		n.RemoveFunc(func(child *manifest.Node) bool { return !child.Exists() })
	}
	return patch
}
