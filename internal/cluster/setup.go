package cluster

import (
	"slices"
	"strconv"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Setup is what is known of how a cluster's controller is configured.
type Setup struct {
	Installations []Installation
	Controllers   []Controller

	release      release.Release
	placeholders manifest.Placeholders
}

// Setup joins the controller's Deployments with the releases of its chart. Without any of those,
// it takes the ones that the objects declare.
func (s Settings) Setup(installations []Installation, objects []*manifest.Object) Setup {
	if len(installations) == 0 {
		installations = declaredInstallations(objects)
	}
	return Setup{installations, s.Controllers, s.Release, manifest.Placeholders{Extra: s.Options.Placeholders}}
}

// A Setting is the value of one of the controller's environment variables.
type Setting struct {
	// Text is "" if the controller's default applies.
	Text string
	// Name is the variable or chart value that gives it, and Position where that is written.
	Name string
	finding.Position
}

// Hides reports whether a value is filled in later. The chart passes many through tpl.
func (s Setup) Hides(n *manifest.Node) bool {
	return s.placeholders.Hides(n.Text())
}

// Value returns what an installation gives a chart value: nil if the default applies. It is not known if a placeholder could hold it.
func (s Setup) Value(in Installation, path string) (value *manifest.Node, known bool) {
	// A null removes a default, but null in place of all the values is only an empty key or file.
	if in.Values.Exists() {
		value = in.Values
	}
	for key := range strings.SplitSeq(path, ".") {
		if value != nil && value.Kind == manifest.Null {
			break
		}
		if s.Hides(value) || slices.ContainsFunc(value.Entries(), func(n *manifest.Node) bool { return s.placeholders.In(n.Key) }) {
			return nil, false
		}
		value = value.Get(key)
	}
	return value, !in.IsPartial && !s.Hides(value)
}

// Setting returns a variable, which the chart sets from the value at a path. A Deployment is what runs, so it wins over chart values.
// Several that disagree leave it unknown.
func (s Setup) Setting(variable, path string) (setting Setting, known bool) {
	var all []Setting
	for _, c := range s.Controllers {
		flag := "-" + strings.ReplaceAll(strings.ToLower(variable), "_", "-")
		for _, arg := range slices.Concat(c.Spec.Get("command").Items(), c.Spec.Get("args").Items()) {
			if strings.Contains(arg.Text(), flag) {
				return Setting{}, false
			}
		}
		found, isSet, known := s.inEnvironment(c.Spec.Get("env"), variable)
		if !known || !isSet && !c.Spec.Get("envFrom").Empty() {
			return Setting{}, false
		}
		all = append(all, found)
	}
	for _, in := range s.Installations {
		if len(s.Controllers) > 0 {
			break
		}
		found, known := s.inValues(in, variable, path)
		if !known {
			return Setting{}, false
		}
		all = append(all, found)
	}
	if len(all) == 0 || slices.ContainsFunc(all, func(other Setting) bool { return other.Text != all[0].Text }) {
		return Setting{}, false
	}
	return all[0], true
}

func (s Setup) inValues(in Installation, variable, path string) (Setting, bool) {
	// The chart puts controller.env last, where it wins.
	env, envKnown := s.Value(in, "controller.env")
	if found, isSet, known := s.inEnvironment(env, variable); isSet || !known || !envKnown {
		return found, known && envKnown
	}
	value, known := s.Value(in, path)
	if value == nil {
		return Setting{Name: path, Position: in.Position}, known
	}
	return Setting{value.Text(), path, value.Position}, known && value.Exists()
}

func (s Setup) inEnvironment(env *manifest.Node, variable string) (setting Setting, isSet, known bool) {
	for _, item := range slices.Backward(env.Items()) {
		switch name, value := item.Get("name"), item.Get("value"); {
		case s.Hides(item) || s.Hides(name):
			return Setting{}, false, false
		case name.Text() != variable:
		case value == nil:
			return Setting{Name: variable, Position: item.Position}, true, !item.Get("valueFrom").Exists()
		default:
			return Setting{value.Text(), variable, value.Position}, true, !s.Hides(value)
		}
	}
	return Setting{Name: variable}, false, true
}

// Gate reports whether a feature gate, such as StaticCapacity, is on. It is not known for a gate that the release lacks.
func (s Setup) Gate(name string) (on, known bool) {
	on, known = s.Gates()[name]
	return on, known
}

// Gates returns the feature gates whose state is known.
func (s Setup) Gates() map[string]bool {
	gates := map[string]bool{}
	if s.release.IsZero() || s.release.Before(release.AlphaRemoved) || len(s.Controllers)+len(s.Installations) == 0 {
		return gates
	}
	for _, gate := range s.release.FeatureGates() {
		setting, known := s.Setting(gate.Variable, gate.Value)
		text, isSet := setting.Text, setting.Text != ""
		if setting.Name == gate.Variable {
			text, isSet = ParseGates(setting.Text)[gate.Name]
		}
		if !isSet {
			text = gate.Default
		}
		if on, err := strconv.ParseBool(text); known && err == nil {
			gates[gate.Name] = on
		}
	}
	return gates
}

// ParseGates splits a list such as "NodeRepair=true,StaticCapacity=false".
func ParseGates(list string) map[string]string {
	gates := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			gates[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return gates
}
