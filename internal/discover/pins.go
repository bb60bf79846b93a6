package discover

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

const controllerImage = "karpenter/controller"

var (
	imagePin = regexp.MustCompile(`^[^#]*?\b` + controllerImage + `:v?(\d+\.\d+\.\d+)`)
	// variablePin is an assignment in any language, such as KARPENTER_VERSION ?= 1.0.8.
	variablePin = regexp.MustCompile(`(?i)^[^#]*?karpenter[_.-]?(?:(?:helm|chart|crds?|controller|image)[_.-]?)*(?:version|tag)` +
		`["']?\s*[:?]?[:=-]\s*["']?v?(\d+\.\d+\.\d+)`)
	isComment    = regexp.MustCompile(`^\s*(//|/\*)`)
	variableName = regexp.MustCompile(`(?i)^variable\..*karpenter_(?:(?:helm|chart|crds?)_)*version$`)
)

// Pins returns the pins in order of place. Documentation has none. It is never nil.
func (s *Installs) Pins() []cluster.Pin {
	pins := []cluster.Pin{}
	add := func(version *manifest.Node, source string) {
		if pin, ok := cluster.ReadPin(version, source); ok {
			pins = append(pins, pin)
		}
	}
	for _, r := range s.releases {
		if r.owner == controller || r.owner == crdChart {
			for _, version := range r.file.Branches(r.version) {
				add(s.resolve(r.file, version), r.holder)
			}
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
	pins = slices.DeleteFunc(pins, func(p cluster.Pin) bool { return outline.IsProse(p.File) })
	slices.SortStableFunc(pins, func(a, b cluster.Pin) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Version, b.Version))
	})
	return slices.CompactFunc(pins, func(a, b cluster.Pin) bool { return a.Position == b.Position && a.Version == b.Version })
}

// ChartPins returns a function for the versions of the controller's chart that a value is given to, each
// at its first place. Where the value's release has its version elsewhere, as a patch does, that is known
// if the chart has only one.
func (s *Installs) ChartPins() func(Value) []cluster.Pin {
	var all []cluster.Pin
	own, versioned := map[*manifest.Node][]cluster.Pin{}, map[*manifest.Node]bool{}
	for _, r := range s.releases {
		if r.owner != controller {
			continue
		}
		pin, pinned := cluster.ReadPin(s.resolve(r.file, r.version), r.holder)
		if pinned {
			all = withPin(all, pin)
		}
		for _, scope := range append(s.valueMaps(r), r.Node) {
			if versioned[scope] = versioned[scope] || r.version != nil; pinned {
				own[scope] = withPin(own[scope], pin)
			}
		}
	}
	return func(v Value) []cluster.Pin {
		pins, hasVersion := slices.Clone(own[v.Scope]), versioned[v.Scope]
		for _, r := range s.dependenciesFor(v) {
			hasVersion = hasVersion || r.version != nil
			if pin, ok := cluster.ReadPin(r.version, r.holder); ok {
				pins = withPin(pins, pin)
			}
		}
		if hasVersion || len(all) > 1 {
			return pins
		}
		return all
	}
}

func withPin(pins []cluster.Pin, pin cluster.Pin) []cluster.Pin {
	if slices.ContainsFunc(pins, func(p cluster.Pin) bool { return p.Version == pin.Version }) {
		return pins
	}
	return append(pins, pin)
}

// dependenciesFor returns the releases that an umbrella chart hands a value to.
func (s *Installs) dependenciesFor(v Value) []chartRelease {
	dir := path.Dir(v.File.Path)
	if s.byPath[path.Join(dir, "Chart.yaml")] == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.controllers[dir]), func(r chartRelease) bool {
		return v.Scope.Key != cmp.Or(r.Get("alias"), r.Get("name")).Text()
	})
}

// pinIn returns the version in a map that is not a chart's release, or nil.
func pinIn(f *outline.File, m *manifest.Node) (version *manifest.Node, source string) {
	switch container := (cluster.Container{Spec: m}); {
	case container.IsController() && container.Version() != "":
		tag := manifest.NewString(container.Version())
		tag.Position = m.Get("image").Position
		return tag, "image"
	case cluster.ParseImage(cmp.Or(m.Get("repository"), m.Get("name")).Text()).IsController():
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
	case m.Key == "karpenter" && isRelease(chartVersionIn(m).Text()):
		return chartVersionIn(m), "setting"
	case isRelease(m.Get("karpenter").Text()):
		return m.Get("karpenter"), "setting"
	}
	return nil, ""
}

// chartVersionIn reads the values by which an app of apps hands a version to its Application's template.
func chartVersionIn(m *manifest.Node) *manifest.Node {
	return cmp.Or(m.Get("targetRevision"), m.Get("chartVersion"), m.At("source.targetRevision"))
}

// isUpstreamChart recognises a copy of the controller's chart.
func isUpstreamChart(f *outline.File, m *manifest.Node) bool {
	return path.Base(f.Path) == "Chart.yaml" && m.Get("name").Text() == "karpenter" &&
		strings.Contains(m.Get("home").Text(), "karpenter.sh") &&
		m.Get("dependencies") == nil
}

// isRelease tells Karpenter's versions from those of a Terraform module or a wrapping chart, where
// only a name says that a version is Karpenter's.
func isRelease(text string) bool {
	if !release.IsExact(text) {
		return false
	}
	r, err := release.Parse(text)
	return err == nil && r.Before(release.NextMajor)
}

func pinsInText(f *outline.File) []cluster.Pin {
	var pins []cluster.Pin
	at := finding.Position{File: f.Path}
	for line := range strings.Lines(f.Text) {
		at.Line++
		if !strings.Contains(line, "arpenter") && !strings.Contains(line, "ARPENTER") || isComment.MatchString(line) {
			continue
		}
		if match := imagePin.FindStringSubmatch(line); match != nil && !strings.Contains(line, "mcr.microsoft.com") {
			pins = append(pins, cluster.Pin{Version: match[1], Source: "image", Position: at})
		} else if match := variablePin.FindStringSubmatch(line); match != nil && isRelease(match[1]) {
			pins = append(pins, cluster.Pin{Version: match[1], Source: "variable", Position: at})
		}
	}
	return pins
}

// resolve follows a Terraform variable or local to the value that its module gives it.
func (s *Installs) resolve(from *outline.File, n *manifest.Node) *manifest.Node {
	scope, name, _ := strings.Cut(n.Text(), ".")
	if scope != "var" && scope != "local" {
		return n
	}
	for _, block := range s.terraform[path.Dir(from.Path)] {
		switch {
		case scope == "var" && block.Key == "variable."+name:
			return block.Get("default")
		case scope == "local" && block.Key == "locals" && block.At(name) != nil:
			return block.At(name)
		}
	}
	return n
}
