package discover

import (
	"regexp"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/discover/deliver"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

var (
	applicationKind = regexp.MustCompile(`(?m)^kind:\W*Application(Set)?\b`)
	sourcePath      = regexp.MustCompile(`(?m)^[\s-]+path: *["']?([^\s"']+)`)
)

// brokenApplications reports the Argo CD Applications in plain files that do not parse, if they seem to lead to Karpenter's objects.
func (s search) brokenApplications() finding.List {
	var findings finding.List
	for _, f := range s.declaring {
		if s.claimed[f.Path] || s.workspace.Kustomized(f.Path) || s.isReadElsewhere(f) || !applicationKind.MatchString(f.Text()) {
			continue
		}
		tree := s.builder.Here(f.Path)
		for _, o := range f.Parse().Objects {
			text, _ := o.YAML() // an object that was read has its own text
			problem := deliver.Parsed(o).Problem
			if problem == nil || !applicationKind.MatchString(text) || strings.Contains(text, "{{") {
				continue
			}
			for _, match := range sourcePath.FindAllStringSubmatch(text, -1) {
				dir, isInside := tree.Path(match[1])
				if isInside && s.builder.Reach(tree, source.Spec{Path: dir}).With(s.builder.ReachOf(tree, s.builder.List(tree, dir)...)).Defines {
					findings.Add(*problem)
					break
				}
			}
		}
	}
	return findings
}
