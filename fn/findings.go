package fn

import "github.com/karpenter-render/karpenter-render/internal/finding"

// The types of an Outcome's findings.
type (
	// A Report is the release that was rendered for and the findings, as --report writes them.
	Report = finding.Report
	// Findings are those of one run, most severe first.
	Findings = finding.List
	// A Finding is one problem or notice.
	Finding = finding.Finding
	// A Code is the stable name of a kind of finding, such as "no-version". docs/findings.md lists them.
	Code = finding.Code
	// An Entry says what a Code means.
	Entry = finding.Entry
	// Severity says whether a finding stops the run.
	Severity = finding.Severity
	// Impact is what applying the output causes.
	Impact = finding.Impact
	// Resource names the Kubernetes object that a finding is about.
	Resource = finding.Resource
	// Position is a place in a file.
	Position = finding.Position
)

// The severities, most severe first.
const (
	SeverityError   Severity = finding.Error
	SeverityWarning Severity = finding.Warning
	SeverityInfo    Severity = finding.Info
)

// The impacts, mildest first.
const (
	ImpactNone          Impact = finding.None
	ImpactRestartsPods  Impact = finding.RestartsPods
	ImpactReplacesNodes Impact = finding.ReplacesNodes
	ImpactDeletesNodes  Impact = finding.DeletesNodes
)
