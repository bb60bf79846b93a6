package discover

import (
	"regexp"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

var (
	applicationKind = regexp.MustCompile(`(?m)(^|\r)kind:\W*Application(Set)?\b`)
	// sourcePath leaves out the part of a path from its first parameter or wildcard.
	sourcePath      = regexp.MustCompile(`\bpath:\s*["']?([^\s"'{},*]+)`)
	controllerChart = regexp.MustCompile(`\bchart:\W*(karpenter/)?karpenter["'\s,}]`)
)

// brokenApplications reports the Argo CD Applications in plain files that do not parse, if they seem to lead to Karpenter.
func (s search) brokenApplications() finding.List {
	var findings finding.List
	for _, f := range s.declaring {
		if s.claimed[f.Path] || s.workspace.Kustomized(f.Path) || s.isReadElsewhere(f) || !applicationKind.MatchString(f.Text()) {
			continue
		}
		for _, o := range f.Parse().Objects {
			text, _ := o.YAML() // an object that was read has its own text
			problem := o.ParsedCopy().Problem
			switch {
			case problem == nil || !applicationKind.MatchString(text) || !s.leadsToKarpenter(f.Path, text):
			case parsesAsTemplate(text):
				findings.Add(finding.NotRead.New("This Application is YAML only once its template actions are filled in, so it is not checked.",
					"If they are an ApplicationSet's parameters, put each value in quotes. Otherwise declare its sources in .karpenter-render.yaml.").
					At(problem.Position))
			default:
				findings.Add(finding.BuildFailed.New("Argo CD cannot read this Application. "+problem.Message, problem.Fix).At(problem.Position))
			}
		}
	}
	return findings
}

func (s search) leadsToKarpenter(file, text string) bool {
	tree := s.builder.Here(file)
	return controllerChart.MatchString(text) || slices.ContainsFunc(sourcePath.FindAllStringSubmatch(text, -1), func(match []string) bool {
		dir, isInside := tree.Path(match[1])
		return isInside && s.builder.Reach(tree, source.Spec{Path: dir}).With(s.builder.ReachOf(tree, s.builder.List(tree, dir)...)).Defines
	})
}

func parsesAsTemplate(text string) bool {
	masked := manifest.ParseAll("", []byte(outline.MaskTemplate(text)))
	return !slices.ContainsFunc(masked.Objects, func(o *manifest.Object) bool { return o.Problem != nil })
}
