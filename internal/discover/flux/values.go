package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// addValues gives a release its layers: valuesFiles, valuesFrom in order, and values. An entry with a targetPath wins over all.
func (d *delivery) addValues(s *step, r *release) {
	files := r.chart.Get("valuesFiles").Items()
	if old := r.chart.Get("valuesFile"); old.Exists() {
		files = append([]*manifest.Node{old}, files...)
	}
	for _, name := range files {
		full := r.Tree.Join(fromTop(name.Text()))
		switch {
		case r.Dir == "": // the file is in the chart's package
			r.IsPartial = r.IsPartial || fromTop(name.Text()) != "values.yaml"
		case r.chart.Get("ignoreMissingValuesFiles").Text() == "true" && !r.Tree.Exists(full):
		case hasVariable(full):
			r.IsPartial = true
			r.problems.Add(unknownFile(s, name))
		default:
			if problem := d.AddValuesFile(s.app, &r.Release, r.Tree, full); problem != nil {
				r.problems.Add(*problem)
			}
		}
	}
	replacesDefaults := len(r.Values) > 0
	for _, entry := range s.spec().Get("valuesFrom").Items() {
		d.addValuesFrom(s, r, entry)
	}
	r.Values = append(r.Values, s.spec().Get("values"))
	if replacesDefaults {
		r.Values = append([]*manifest.Node{withoutDefaults(r)}, r.Values...)
	}
}

func unknownFile(s *step, name *manifest.Node) finding.Finding {
	message := fmt.Sprintf("%s is rendered without the values file %s, whose name has a variable that is not known.",
		deliver.Subject(s.app), name.Text())
	return finding.NotRead.New(message, deliver.Supply).At(cmp.Or(name.Position, s.app.Position))
}

// withoutDefaults returns a null for each of the chart's own values that no layer sets, since valuesFiles replace values.yaml.
func withoutDefaults(r *release) *manifest.Node {
	defaults := r.chartFile("values.yaml")
	// A null would also remove a dependency's own defaults.
	for _, dependency := range r.chartFile("Chart.yaml").Get("dependencies").Items() {
		defaults.Take(cmp.Or(dependency.Get("alias"), dependency.Get("name")).Text())
	}
	return nulls(defaults, r.AllValues())
}

func nulls(defaults, given *manifest.Node) *manifest.Node {
	result := manifest.NewMap()
	for _, entry := range defaults.Entries() {
		switch other := given.Get(entry.Key); {
		case other == nil:
			result.Set(entry.Key, &manifest.Node{})
		case other.Is(manifest.Map):
			result.Set(entry.Key, nulls(entry, other))
		}
	}
	return result
}

func (d *delivery) addValuesFrom(s *step, r *release, entry *manifest.Node) {
	ref, key := s.refer(entry), cmp.Or(entry.Get("valuesKey").Text(), "values.yaml")
	target, isOptional := entry.Get("targetPath").Text(), entry.Get("optional").Text() == "true"
	from, _ := d.find(ref)
	data, isListed := dataOf(from)
	var value *manifest.Node
	for _, candidate := range data {
		if candidate.Key == key {
			value = candidate
		}
	}
	placeholder := "${" + ref.name + "." + key + "}"
	switch {
	case isListed && value == nil && isOptional:
		return
	case isListed && value == nil && !isSecret(from):
		r.problems.Add(finding.BuildFailed.New(fmt.Sprintf("%s takes values from the key %q, which the %s lacks. Flux will not install it.",
			deliver.Subject(s.app), key, ref), "Correct valuesKey.").At(cmp.Or(entry.Position, s.app.Position)))
		r.IsPartial = true
		return
	case value == nil:
		if problem := d.brokenAs(ref, from); problem != nil {
			r.problems.Add(*problem)
		}
		r.hidden = append(r.hidden, d.unlisted(ref, from, entry.Position))
	case isSecret(from):
		r.hidden = append(r.hidden, hidden{"", ref.String(), from.Origin(), deliver.Digest(value.Value), true})
	default:
		r.addFromConfigMap(from, value, entry)
		return
	}
	if target != "" && (from.Object != nil || !isOptional) {
		r.Parameters = append(r.Parameters, deliver.Parameter{Name: target, Value: placeholder, IsString: true, Position: entry.Position})
	} else if shape := shapeOf(from, value, placeholder, entry.Position); shape != nil {
		r.Values = append(r.Values, shape)
	} else {
		r.IsPartial = true
	}
}

// shapeOf returns the keys of the values in a Secret that is in clear text, each set to a placeholder. It is nil for any other.
func shapeOf(from object, value *manifest.Node, placeholder string, at finding.Position) *manifest.Node {
	if value == nil || from.Kind() != secret || isEncrypted(from.Object) {
		return nil
	}
	text := value.Value
	if value == from.Root.Get("data", value.Key) {
		decoded, _ := base64.StdEncoding.DecodeString(text) // what is not base64 does not parse below
		text = string(decoded)
	}
	documents, problem := deliver.ParseValues(text, at)
	if problem != nil || len(documents) != 1 || !documents[0].Is(manifest.Map) {
		return nil
	}
	var shape func(n *manifest.Node) *manifest.Node
	shape = func(n *manifest.Node) *manifest.Node {
		masked := manifest.NewString(placeholder)
		if n.Kind >= manifest.Map {
			masked = &manifest.Node{Kind: n.Kind}
		}
		for _, child := range n.Children {
			masked.Children = append(masked.Children, shape(child))
		}
		masked.Key, masked.Position = n.Key, at
		return masked
	}
	// The data of a secretGenerator is encrypted as a file.
	documents[0].Take("sops")
	return shape(documents[0])
}

func (r *release) addFromConfigMap(from object, value, entry *manifest.Node) {
	start, isExact := startOf(from, value)
	r.hidden = append(r.hidden, from.hidden...)
	if from.by.app != nil {
		r.reads = append(r.reads, start.File)
	}
	if target := entry.Get("targetPath").Text(); target != "" {
		p := deliver.Parameter{Name: target, Value: value.Spelt(), Position: value.Position}
		quote := p.Value[:min(1, len(p.Value))]
		switch {
		case entry.Get("literal").Text() == "true":
			p.Value, p.IsString = deliver.Literal(p.Value), true
		case (quote == `"` || quote == "'") && strings.HasSuffix(p.Value, quote):
			p.Value, p.IsString = strings.Trim(p.Value, `"'`), true
		}
		r.Parameters = append(r.Parameters, p)
		return
	}
	documents, problem := deliver.ParseValues(value.Value, start)
	if problem != nil {
		r.IsPartial = true
		r.problems.Add(*problem)
	}
	for _, document := range documents {
		for _, n := range document.Walk() {
			if !isExact {
				n.Position = value.Position
			}
		}
	}
	r.Values = append(r.Values, documents...)
}

// startOf finds where the text of a ConfigMap's value begins: in the file that a generator has read, or on the line after its key.
func startOf(from object, value *manifest.Node) (start finding.Position, isExact bool) {
	if value.Line > 0 {
		return finding.Position{File: value.File, Line: value.Line + 1}, strings.Contains(value.Value, "\n")
	}
	written := from.written.Root.Get("data", value.Key).Text()
	i := slices.IndexFunc(from.by.place.Files, func(name string) bool {
		text, ok := from.by.place.tree.Read(name)
		return ok && text == written
	})
	if i < 0 {
		return value.Position, false
	}
	return finding.Position{File: from.by.place.Files[i], Line: 1}, true
}
