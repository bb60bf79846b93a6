package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// Matters reports whether a file that does not mention Karpenter is needed all the same: it may
// hold the controller's values, say whose values its neighbours are, or name an old kind or field.
func Matters(name string, text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	switch {
	case path.Base(name) == "Chart.yaml", has("AWSNodeTemplate"), has("awsnodetemplate"), has("kubectl") && has(" provisioner"),
		mayHaveFields(text):
		return true
	case has("Provisioner"), has("settings") && (has("cluster") || has("aws") || has("featureGates") || has("interruptionQueue")),
		has("logConfig"), strings.Contains(name, "karpenter"), strings.Contains(name, "values") && has("webhook"):
		return outline.IsYAML(name) || path.Ext(name) == ".tf"
	}
	return false
}

// Find returns a finding for each dead name in the files, which are given as text by path.
func Find(texts map[string]string, target release.Release) finding.List {
	return FindIn(discover.Read(texts), target)
}

// FindIn is Find for files that have been surveyed.
func FindIn(survey *discover.Survey, target release.Release) finding.List {
	findings := append(survey.Unread(), deadValues(survey.Values(), target)...)
	scanner, said := newScanner(survey, target), map[string]finding.List{}
	for _, f := range findings {
		said[f.File] = append(said[f.File], f)
	}
	for _, found := range iter.Map(survey.Files, func(f **outline.File) finding.List {
		outlined := slices.Concat(deadKinds(*f, target), deadFields(*f, target), deadSettings(*f, target))
		return append(outlined, Unsaid(scanner.scan(*f), slices.Concat(outlined, said[(*f).Path]))...)
	}) {
		findings.Add(found...)
	}
	for i, f := range findings {
		if outline.IsProse(f.File) {
			findings[i].Severity = finding.Info
		}
	}
	return findings.Sorted()
}

// Unsaid returns the dead names that no finding in said already names on the same line.
func Unsaid(found, said finding.List) finding.List {
	messages := map[finding.Position]string{}
	for _, f := range said {
		if f.Line > 0 {
			messages[f.Position] += f.Message + " " + f.Field + "\n"
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(f finding.Finding) bool {
		name, _, _ := strings.Cut(f.Message, " ")
		return strings.Contains(messages[f.Position], name)
	})
}

// finding reports the name. The message begins with it, which Unsaid relies on.
func (d Dead) finding(code finding.Code, at finding.Position) finding.Finding {
	return code.New(d.Message(), d.Fix()).At(at)
}
