package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// A Setting gives one option a value, as text. An empty value leaves the option alone, since that
// is what a blank field in a form sends.
type Setting struct {
	Name, Value string
	finding.Position
}

// A Layer is the settings from one place: an integration's defaults, a config object, or flags.
type Layer []Setting

// With returns the layer and one more setting.
func (l Layer) With(name, value string) Layer {
	return append(slices.Clip(l), Setting{Name: name, Value: value})
}

// Resolve applies layers over the table's defaults. A later layer wins.
func Resolve(layers ...Layer) (Options, finding.List) {
	options := Options{origins: map[string]finding.Position{}}
	var findings finding.List
	table := Table()
	var defaults Layer
	for _, row := range table {
		defaults = defaults.With(row.Name, row.Default)
	}
	for depth, layer := range append([]Layer{defaults}, layers...) {
		options.yieldIdentity(layer)
		for _, s := range layer {
			i := slices.IndexFunc(table, func(row Option) bool { return row.Name == s.Name })
			if i < 0 {
				findings.Add(unknown(s))
			} else if strings.TrimSpace(s.Value) != "" {
				if depth > 0 {
					options.origins[s.Name] = s.Position
				}
				if err := table[i].set(&options, s.Value); err != nil {
					findings.Add(options.Finding(finding.InvalidOption, s.Name,
						fmt.Sprintf("The option %s cannot be %q: %v.", s.Name, s.Value, err), "Correct the value."))
				}
			}
		}
	}
	if options.Role != "" && options.InstanceProfile != "" {
		findings.Add(options.Finding(finding.InvalidOption, "role",
			"The options role and instanceProfile are both set, and an EC2NodeClass accepts only one.", "Remove one of the two."))
	}
	return options, findings
}

// yieldIdentity lets a layer's role override an earlier instance profile, and the reverse.
func (o *Options) yieldIdentity(layer Layer) {
	if slices.ContainsFunc(layer, func(s Setting) bool { return s.Value != "" && (s.Name == "role" || s.Name == "instanceProfile") }) {
		o.Role, o.InstanceProfile = "", ""
	}
}

func unknown(s Setting) finding.Finding {
	var names []string
	for _, row := range Table() {
		names = append(names, row.Name)
	}
	fix := fmt.Sprintf("Did you mean %s?", Nearest(s.Name, names))
	if slices.Contains([]string{"crdsource", "cachedir", "offline", "report"}, strings.ToLower(strings.ReplaceAll(s.Name, "-", ""))) {
		fix = "Remove it. Only the administrator can set this, with a flag or a KARPENTER_RENDER_* variable."
	}
	f := finding.UnknownOption.New(fmt.Sprintf("There is no option %q.", s.Name), fix).At(s.Position)
	f.Field = s.Name
	return f
}

// Nearest returns the name that is closest in spelling to what a user typed.
func Nearest(typed string, names []string) string {
	const longest = 64 // the distance is quadratic, and no name is this long
	typed = strings.ToLower(typed[:min(len(typed), longest)])
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
