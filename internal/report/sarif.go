package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

// The part of SARIF 2.1.0 that code scanning reads. A SARIF library would add its start-up time to every render.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results    []sarifResult     `json:"results"`
		Properties map[string]string `json:"properties"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// SARIF writes the findings as a SARIF 2.1.0 log.
func SARIF(w io.Writer, r check.Report) error {
	levels := map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}
	// In a SARIF message, square brackets make a link. A backslash before one would undo its escape.
	plain := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	run := sarifRun{Results: []sarifResult{}, Properties: map[string]string{"karpenterVersion": r.Version.String()}}
	rules := []sarifRule{}
	for _, f := range r.Findings {
		index := slices.IndexFunc(rules, func(rule sarifRule) bool { return rule.ID == string(f.Code) })
		if index < 0 {
			entry, _ := f.Code.Entry()
			index = len(rules)
			rules = append(rules, sarifRule{string(f.Code), sarifText{entry.Summary}, sarifText{entry.Detail}, sarifText{entry.Explanation()}})
		}
		result := sarifResult{RuleID: string(f.Code), RuleIndex: index, Level: levels[f.Severity]}
		result.Message.Text = plain.Replace(describe(f))
		if f.File != "" {
			var location sarifLocation
			location.Physical.Artifact.URI, location.Physical.Region.StartLine = (&url.URL{Path: f.File}).String(), max(f.Line, 1)
			result.Locations = append(result.Locations, location)
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = sarifDriver{Name: "karpenter-render", Rules: rules}
	return newEncoder(w).Encode(sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}
