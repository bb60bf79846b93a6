package discover

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// Flux, Argo CD, helmfile, kustomize, Terraform and Helm itself all describe a release of a chart as a
// map with a chart, a version and values, under slightly different keys. One reader serves them all.

// Installs is what a set of files says about the controller.
type Installs struct {
	// Files are sorted by path.
	Files []*outline.File

	byPath   map[string]*outline.File
	releases []chartRelease

	// The rest are indexes, so that no lookup goes through every file.
	byBase map[string][]*outline.File
	// controllers holds the releases of the controller's chart, by folder.
	controllers map[string][]chartRelease
	// terraform holds the variable and locals blocks, by folder.
	terraform map[string][]*manifest.Node
	// objects holds the documents that have a kind and a name.
	objects map[finding.Resource][]*manifest.Node
	// parameterLines holds the lines on which a release of a known chart has a parameter.
	parameterLines map[finding.Position]bool
}

// Read parses files, given as text by path.
func Read(texts map[string]string) *Installs {
	s := &Installs{
		Files:  iter.Map(slices.Sorted(maps.Keys(texts)), func(name *string) *outline.File { return outline.Read(*name, texts[*name]) }),
		byPath: map[string]*outline.File{}, byBase: map[string][]*outline.File{}, controllers: map[string][]chartRelease{},
		terraform: map[string][]*manifest.Node{}, objects: map[finding.Resource][]*manifest.Node{},
		parameterLines: map[finding.Position]bool{},
	}
	for _, f := range s.Files {
		s.addFile(f)
		for m, above := range f.Maps() {
			if r, ok := readRelease(f, m, above); ok {
				s.addRelease(r)
			}
		}
	}
	return s
}

func (s *Installs) addFile(f *outline.File) {
	dir, base := path.Dir(f.Path), path.Base(f.Path)
	s.byPath[f.Path], s.byBase[base] = f, append(s.byBase[base], f)
	for _, root := range f.Roots {
		if id := (finding.Resource{Kind: root.Get("kind").Text(), Name: root.At("metadata.name").Text()}); id.Kind != "" {
			s.objects[id] = append(s.objects[id], root)
		}
		for _, block := range root.Entries() {
			if block.Key == "locals" || strings.HasPrefix(block.Key, "variable.") {
				s.terraform[dir] = append(s.terraform[dir], block)
			}
		}
	}
}

func (s *Installs) addRelease(r chartRelease) {
	s.releases = append(s.releases, r)
	if dir := path.Dir(r.file.Path); r.owner == controller {
		s.controllers[dir] = append(s.controllers[dir], r)
	}
	if r.owner != unknown && r.owner != localChart {
		for _, v := range r.parameterNames() {
			s.parameterLines[v.Node.Position] = true
		}
	}
}

var (
	namesTheChart = regexp.MustCompile(`\bchart\W{1,8}(?:\S*/)?karpenter(?:[^\w/-]|$)`)
	holdsObject   = regexp.MustCompile(`apiVersion\W{1,8}karpenter\.`)
)

// Unread warns of the broken documents that seem to install the controller, and of broken Terraform
// files that hold Karpenter's objects.
func (s *Installs) Unread() finding.List {
	var findings finding.List
	for _, f := range s.Files {
		for _, b := range f.Broken {
			if namesTheChart.MatchString(b.Text) || valuesFileName.MatchString(f.Path) {
				message := "The controller's version and values were not read here. " + b.Problem.Message
				findings.Add(finding.UnreadableOther.New(message, b.Problem.Fix).At(b.Problem.Position))
			} else if !outline.IsYAML(f.Path) && holdsObject.MatchString(b.Text) {
				message := "Some of the Karpenter objects in this file may not have been read. " + b.Problem.Message
				findings.Add(finding.UnreadableOther.New(message, b.Problem.Fix).At(b.Problem.Position))
			}
		}
	}
	return findings
}

// An owner says whose chart a release or a set of values is for.
type owner int

const (
	unknown owner = iota
	otherChart
	// localChart is a folder named after Karpenter, which may be a copy of its chart or wrap it.
	localChart
	crdChart
	controller
)

// A chartRelease is a map that names a chart.
type chartRelease struct {
	*manifest.Node
	file *outline.File
	// holder is the kind of thing that the map is in, for people.
	holder  string
	owner   owner
	version *manifest.Node
}

func readRelease(f *outline.File, m *manifest.Node, above []*manifest.Node) (chartRelease, bool) {
	r := chartRelease{Node: m, file: f}
	holder := func() string { return holderOf(f, append(slices.Clip(above), m)) }
	chart, repository, version := cluster.ChartSource(m)
	r.version = version
	var parent *manifest.Node
	if len(above) > 0 {
		parent = above[len(above)-1]
	}
	switch {
	case parent != nil && parent.Key == "chart":
		return r, false // part of the release above it
	case chart != "":
	case parent != nil && (parent.Key == "dependencies" || parent.Key == "helmCharts"):
		chart = m.Get("name").Text()
	case upstreamGit.MatchString(repository):
		// The chart at a git tag still names the image of an earlier release, so the revision is not what runs.
		chart, r.version = path.Join(path.Base(repository), m.Get("path").Text()), nil
	case strings.HasPrefix(repository, "oci://"):
		chart = path.Join(path.Base(repository), m.Get("path").Text())
	case m.Get("repoURL") != nil:
		chart = "./" + m.Get("path").Text()
	case m.Key == "spec" && parent.Get("kind") != nil && holder() == "HelmRelease":
		// A patch, or a release whose chart is in another object, goes by the name.
		if chart = cmp.Or(m.At("chartRef.name"), parent.At("metadata.name")).Text(); strings.Contains(chart, "karpenter-") {
			chart = strings.TrimSuffix(strings.TrimSuffix(chart, "-chart"), "-oci")
		}
	case m.Key == "karpenter_helm_config", m.Key == "karpenter" && cmp.Or(m.Get("chart_version"), m.Get("set"), m.Get("values")) != nil:
		chart = "karpenter" // the EKS Blueprints modules
	}
	if chart == "" {
		return r, false
	}
	r.owner, r.holder = ownerOf(chart, repository), holder()
	return r, true
}

var upstreamGit = regexp.MustCompile(`github\.com[:/]aws/karpenter(-provider-aws)?(\.git)?/?$`)

func ownerOf(chart, repository string) owner {
	name := path.Base(chart)
	local := cluster.IsLocalChart(chart, repository)
	switch {
	case strings.Contains(chart+repository, "mcr.microsoft.com"): // Azure's provider has a chart of the same name
		return otherChart
	case strings.Contains(name, "$"), strings.HasPrefix(name, "var."), strings.HasPrefix(name, "local."), strings.HasPrefix(name, "each."):
		return unknown
	case name == "karpenter" && local:
		return localChart
	case cluster.IsControllerChart(chart, repository):
		return controller
	case name == "karpenter-crd" && !local:
		return crdChart
	}
	return otherChart
}

// holderOf names the nearest thing around a node that a person would recognise.
func holderOf(f *outline.File, chain []*manifest.Node) string {
	for _, n := range slices.Backward(chain) {
		if kind := n.Get("kind").Text(); kind != "" && n.Get("apiVersion") != nil {
			return kind
		}
	}
	switch name := path.Base(f.Path); {
	case len(chain) > 0 && chain[0].Key == outline.Command:
		return outline.Command
	case name == "Chart.yaml", name == "requirements.yaml":
		return name
	case strings.HasSuffix(name, ".tf"), strings.HasSuffix(name, ".tfvars"), strings.HasSuffix(name, ".hcl"):
		return "Terraform"
	case len(chain) > 1 && chain[1].Key == "releases":
		return "helmfile"
	case len(chain) > 1 && chain[1].Key == "helmCharts":
		return "Kustomization"
	}
	return "setting"
}
