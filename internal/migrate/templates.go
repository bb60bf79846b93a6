package migrate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// A template is text that becomes manifests only later, and so is never rewritten.
type template struct {
	text  string
	start finding.Position
	// chart is the folder of the chart that it belongs to, if any.
	chart string
	// cause says why it cannot be read as YAML.
	cause string
}

const hasActions = "It is filled in by a template engine."

func fileTemplate(name string, data []byte, chart string) template {
	return template{text: manifest.Decode(data), start: finding.Position{File: name, Line: 1}, chart: chart, cause: hasActions}
}

// chartOf returns the chart in whose templates or crds folder a file lies, and which of the two.
func chartOf(name string) (dir, part string) {
	for dir = path.Dir(name); dir != path.Dir(dir) && path.Base(dir) != ".."; dir = path.Dir(dir) {
		if part = path.Base(dir); (part == "templates" || part == "crds") && helm.Is(path.Dir(dir)) {
			return path.Dir(dir), part
		}
	}
	return "", ""
}

var (
	templateAction = regexp.MustCompile(`\{\{.*\}\}|\{%.*%\}|%\{.*\}`)
	apiVersion     = regexp.MustCompile(`apiVersion\W{1,8}(karpenter\.(?:sh|k8s\.aws))/(v1(?:alpha|beta)?\d?)\b`)
)

// isTemplate finds a template with the name of a manifest. An action in one document may span
// others, so the whole file counts.
func (j *job) isTemplate(f *manifest.File) bool {
	placeholders := sync.OnceValue(func() manifest.Placeholders {
		return manifest.Placeholders{Extra: j.settle(f.Path, f.Objects).Options.Placeholders}
	})
	return slices.ContainsFunc(f.Objects, func(o *manifest.Object) bool {
		if o.Problem != nil {
			text, _ := o.YAML() // an object that was read has its own text
			return o.LooksLikeKarpenter() && templateAction.MatchString(text)
		}
		if !karpenter.IsKarpenter(o) {
			return false
		}
		for keys, n := range o.Root.Walk() {
			if strings.Contains(n.Value, "{{") && !karpenter.IsFreeText(keys) && !placeholders().In(n.Value) {
				return true
			}
		}
		return false
	})
}

// reportTemplates names each line of a template that has an API version which the target does not store.
// A template with none gets one notice, since nothing else in it is checked.
func (j *job) reportTemplates(templates []template) {
	for _, t := range templates {
		matches := apiVersion.FindAllStringSubmatchIndex(t.text, -1)
		if len(matches) == 0 {
			continue
		}
		s := j.settleBeside(t.start.File)
		if s.Target.IsZero() {
			continue
		}
		var findings finding.List
		at, counted := t.start, 0
		for _, match := range matches {
			at.Line, counted = at.Line+strings.Count(t.text[counted:match[0]], "\n"), match[0]
			if version := t.text[match[2]:match[5]]; !isStored(s, version) {
				findings.Add(t.finding(version, s).At(at))
			}
		}
		if len(findings) == 0 {
			findings.Add(finding.Template.New("The Karpenter objects in this text were not read, so they are not validated. "+t.cause,
				"To validate them, pipe what it expands to into karpenter-render render -.").As(finding.Info).At(at))
		} else if t.chart != "" && !slices.Contains(j.Charts, t.chart) {
			j.Charts = append(j.Charts, t.chart)
		}
		j.Findings.Add(s.Options.Policy().Apply(findings)...)
	}
}

// settleBeside finds the settings for a file by where it lies.
func (j *job) settleBeside(file string) settings {
	s := j.settleAlone(file)
	if s.Target = cmp.Or(j.targets[file], s.Target); s.Target.IsZero() {
		j.Findings.Add(s.problems...)
	} else {
		j.aim(s.Target)
	}
	return s
}

// settleAlone is settle for a file with no objects, which has the same answer for all the files under one config object.
func (j *job) settleAlone(file string) settings {
	key := places(j.inherited(file, config.IsObject))
	s, known := j.beside[key]
	if !known {
		s = j.settle(file, nil)
		j.beside[key] = s
	}
	return s
}

func isStored(s settings, apiVersion string) bool {
	kinds := []string{karpenter.NodePool, karpenter.EC2NodeClass, "NodeOverlay"}
	if s.Target.Before("0.32") {
		kinds = []string{karpenter.Provisioner, karpenter.AWSNodeTemplate}
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return s.Target.Storage(kind) == apiVersion })
}

func (t template) finding(version string, s settings) finding.Finding {
	fix := "Edit it by hand: pipe what it expands to into karpenter-render render -, and follow the difference."
	if t.chart != "" {
		fix = "Edit it by hand, following the chart's rendered difference, which migrate prints. Or render the chart through karpenter-render."
	}
	message := fmt.Sprintf("This template gives a %s object, which has to change for %s. A template is never rewritten.", version, s.Target)
	return finding.Template.New(message, fix).As(finding.Warning)
}

// RenderChart returns a chart's output with its default values, as it is and as the target needs
// it. Both are empty if the findings include an error.
func (m Migrator) RenderChart(ctx context.Context, dir string, target release.Release) (Change, finding.List, error) {
	before, err := helm.Template(ctx, dir, helm.Options{SkipCRDs: true, Offline: m.Offline})
	if err != nil {
		return Change{}, nil, err
	}
	file := manifest.Parse(dir, before)
	request := m.Request
	request.Objects, request.InPlace, request.NotPruned = file.Objects, true, true
	request.Defaults = request.Defaults.With("version", target.String())
	request.Overrides = request.Overrides.With("crds", config.CRDsNever)
	result, err := render.Run(request)
	if err != nil || result.Findings.Failed() {
		return Change{}, result.Findings, err
	}
	after, err := file.Rewrite(result.Objects)
	return Change{Path: dir, Before: before, After: after}, result.Findings, err
}
