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
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/outline"
)

// Matters reports whether a file that does not mention Karpenter is needed all the same: it may
// hold the controller's values, say whose values its neighbours are, or name an old kind or field.
func Matters(name string, text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	switch {
	case source.IsFluxComponents(text):
		return false
	case path.Base(name) == "Chart.yaml", has("AWSNodeTemplate"), has("awsnodetemplate"), has("kubectl") && has(" provisioner"),
		mayHaveFields(text):
		return true
	case has("Provisioner"), has("settings") && (has("cluster") || has("aws") || has("featureGates") || has("interruptionQueue")),
		has("logConfig"), strings.Contains(name, "karpenter"), strings.Contains(name, "values") && has("webhook"), mayBePatch(text):
		return outline.IsYAML(name) || path.Ext(name) == ".tf"
	}
	return false
}

// Find returns a finding for each removed name in the files, which are given as text by path.
func Find(texts map[string]string, target release.Release) finding.List {
	return FindIn(discover.Read(texts), target)
}

// FindIn is Find for files that have been parsed.
func FindIn(installs *discover.Installs, target release.Release) finding.List {
	values := installs.Values()
	findings := slices.Concat(installs.Unread(), removedValues(values, target), unknownValues(values, target))
	inv, scanner := newInventory(installs.Files), newScanner(installs, target)
	// Where two searches find the same name, the one that knows more about its context comes first.
	for _, search := range []func(*outline.File, release.Release) finding.List{
		removedKinds, removedSettings, inv.patches, inv.removedFields,
		func(f *outline.File, _ release.Release) finding.List { return scanner.scan(f) },
	} {
		found := iter.Map(installs.Files, func(f **outline.File) finding.List { return search(*f, target) })
		findings.Add(Unsaid(slices.Concat(found...), findings)...)
	}
	for i, f := range findings {
		if outline.IsProse(f.File) {
			findings[i].Severity = finding.Info
		}
	}
	return findings.Sorted()
}

// Unsaid returns the findings of found whose subject no finding in said has on the same line, as its subject or in its field.
func Unsaid(found, said finding.List) finding.List {
	byLine := map[finding.Position]finding.List{}
	for _, f := range said {
		if f.Line > 0 {
			byLine[f.Position] = append(byLine[f.Position], f)
		}
	}
	var unsaid finding.List
	for _, f := range found {
		repeats := func(other finding.Finding) bool {
			return f.Subject != "" && (other.Subject == f.Subject || strings.Contains(other.Field, f.Subject))
		}
		if !slices.ContainsFunc(byLine[f.Position], repeats) {
			unsaid.Add(f)
		}
	}
	return unsaid
}

// report is the finding for a removed name.
func report(c release.Change, code finding.Code, at finding.Position) finding.Finding {
	return code.New(c.Message(), c.Fix()).At(at).About(c.Old)
}
