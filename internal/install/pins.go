package install

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/outline"
	"github.com/karpenter-render/karpenter-render/internal/release"
)

// A Pin is a place that chooses Karpenter's version.
type Pin struct {
	// Version is a release without its v, or a constraint.
	Version string `json:"version"`
	// Source is the kind of place, such as HelmRelease or image.
	Source string `json:"source"`
	finding.Position
}

const controllerImage = "karpenter/controller"

var (
	imagePin = regexp.MustCompile(`^[^#]*?\b` + controllerImage + `:v?(\d+\.\d+\.\d+)`)
	// variablePin is an assignment in any language, such as KARPENTER_VERSION ?= 1.0.8.
	variablePin  = regexp.MustCompile(`(?i)^[^#]*?karpenter[_.-]?(?:(?:helm|chart|crds?|controller|image)[_.-]?)*(?:version|tag)["']?\s*[:?]?[:=-]\s*["']?v?(\d+\.\d+\.\d+)`)
	variableName = regexp.MustCompile(`(?i)^variable\..*karpenter_(?:(?:helm|chart|crds?)_)*version$`)
)

// Pins returns the pins in order of place. Documentation has none. It is never nil.
func (s *Survey) Pins() []Pin {
	pins := []Pin{}
	add := func(version *manifest.Node, source string) {
		if pin, ok := readPin(version, source); ok {
			pins = append(pins, pin)
		}
	}
	for _, r := range s.releases {
		if r.owner == controller || r.owner == crdChart {
			add(s.resolve(r.file, r.version), r.holder)
		}
	}
	for _, v := range s.Values() {
		if v.Name == "controller.image.tag" {
			add(v.Content, "image")
		}
	}
	for _, f := range s.Files {
		for m := range f.Maps() {
			add(pinIn(f, m))
		}
		pins = append(pins, pinsInText(f)...)
	}
	pins = slices.DeleteFunc(pins, func(p Pin) bool { return outline.IsProse(p.File) })
	slices.SortStableFunc(pins, func(a, b Pin) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Version, b.Version))
	})
	return slices.CompactFunc(pins, func(a, b Pin) bool { return a.Position == b.Position && a.Version == b.Version })
}

func readPin(version *manifest.Node, source string) (Pin, bool) {
	text := strings.TrimPrefix(strings.TrimSpace(version.Spelt()), "v")
	text, _, _ = strings.Cut(text, "@")
	if _, err := semver.NewConstraint(text); err != nil || text == "" {
		return Pin{}, false
	}
	return Pin{Version: text, Source: source, Position: version.Position}, true
}

// ChartPins returns the versions of the controller's chart that a value is given to. Where the
// value's release has its version elsewhere, as a patch does, that is known if the chart has only one.
func (s *Survey) ChartPins(v Value) []Pin {
	var own, all []Pin
	versioned := false
	for _, r := range s.releases {
		if r.owner != controller {
			continue
		}
		given := s.isGiven(r, v)
		versioned = versioned || given && r.version != nil
		if pin, ok := readPin(s.resolve(r.file, r.version), r.holder); ok {
			if all = append(all, pin); given {
				own = append(own, pin)
			}
		}
	}
	if versioned || slices.ContainsFunc(all, func(p Pin) bool { return p.Version != all[0].Version }) {
		return own
	}
	return all
}

// isGiven reports whether a release holds or names a value, or is a dependency of the chart that does.
func (s *Survey) isGiven(r chartRelease, v Value) bool {
	dir := path.Dir(r.file.Path)
	return r.Node == v.Scope || slices.Contains(s.valueMaps(r), v.Scope) ||
		s.byPath[path.Join(dir, "Chart.yaml")] != nil && dir == path.Dir(v.File.Path) && v.Scope.Key == cmp.Or(r.Get("alias"), r.Get("name")).Text()
}

// pinIn returns the version in a map that is not a chart's release, or nil.
func pinIn(f *outline.File, m *manifest.Node) (version *manifest.Node, source string) {
	switch {
	case strings.HasSuffix(cmp.Or(m.Get("repository"), m.Get("name")).Text(), controllerImage):
		return cmp.Or(m.Get("tag"), m.Get("newTag")), "image"
	case m.Get("kind").Text() == "KarpenterRender":
		return m.At("spec.version"), "KarpenterRender"
	case m.Key == "plugin" && strings.HasPrefix(m.Get("name").Text(), "karpenter-render"):
		for _, parameter := range m.Get("parameters").Items() {
			if parameter.Get("name").Text() == "version" {
				return parameter.Get("string"), "plugin parameter"
			}
		}
	case isUpstreamChart(f, m):
		return m.Get("appVersion"), "Chart.yaml"
	case variableName.MatchString(m.Key) && isRelease(m.Get("default").Text()):
		return m.Get("default"), "Terraform"
	case m.Key == "karpenter" && isRelease(m.Get("version").Text()):
		return m.Get("version"), "setting"
	case isRelease(m.Get("karpenter").Text()):
		return m.Get("karpenter"), "setting"
	}
	return nil, ""
}

// isUpstreamChart recognises a copy of the controller's chart.
func isUpstreamChart(f *outline.File, m *manifest.Node) bool {
	return path.Base(f.Path) == "Chart.yaml" && m.Get("name").Text() == "karpenter" && strings.Contains(m.Get("home").Text(), "karpenter.sh") &&
		m.Get("dependencies") == nil
}

// isRelease tells Karpenter's versions from those of a Terraform module or a wrapping chart, where
// only a name says that a version is Karpenter's.
func isRelease(text string) bool {
	if !release.IsExact(text) {
		return false
	}
	r, err := release.Parse(text)
	return err == nil && r.Before("2.0")
}

func pinsInText(f *outline.File) []Pin {
	var pins []Pin
	at := finding.Position{File: f.Path}
	for line := range strings.Lines(f.Text) {
		at.Line++
		if !strings.Contains(line, "arpenter") && !strings.Contains(line, "ARPENTER") {
			continue
		}
		if match := imagePin.FindStringSubmatch(line); match != nil && !strings.Contains(line, "mcr.microsoft.com") {
			pins = append(pins, Pin{Version: match[1], Source: "image", Position: at})
		} else if match := variablePin.FindStringSubmatch(line); match != nil && isRelease(match[1]) {
			pins = append(pins, Pin{Version: match[1], Source: "variable", Position: at})
		}
	}
	return pins
}

// resolve follows a Terraform variable or local to the value that its module gives it.
func (s *Survey) resolve(from *outline.File, n *manifest.Node) *manifest.Node {
	scope, name, _ := strings.Cut(n.Text(), ".")
	if scope != "var" && scope != "local" {
		return n
	}
	for _, f := range s.Files {
		if path.Dir(f.Path) != path.Dir(from.Path) || len(f.Roots) == 0 {
			continue
		}
		for _, block := range f.Roots[0].Entries() {
			switch {
			case scope == "var" && block.Key == "variable."+name:
				return block.Get("default")
			case scope == "local" && block.Key == "locals" && block.At(name) != nil:
				return block.At(name)
			}
		}
	}
	return n
}
