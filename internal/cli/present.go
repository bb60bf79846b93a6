package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// present shows findings on stderr and concludes the run.
func (a *app) present(r release.Release, findings finding.List) error {
	a.show(findings.Sorted())
	return a.conclude(r, findings)
}

// abort shows what a run found before it broke, and keeps that for the report.
func (a *app) abort(r release.Release, findings finding.List, err error) error {
	a.operator.found = render.Result{Release: r, Findings: findings}.Report()
	a.show(a.operator.found.Findings)
	return err
}

// show folds findings for a person, and gives a log one a line.
func (a *app) show(findings finding.List) {
	if isTerminal(a.Err) {
		findings.PrintFolded(a.Err, isColoured(a.Err))
	} else {
		fmt.Fprint(a.Err, findings)
	}
}

// conclude writes the report, and returns errReported if a finding is an error.
func (a *app) conclude(r release.Release, findings finding.List) error {
	return a.report(render.Result{Release: r, Findings: findings}.Report())
}

func (a *app) report(report finding.Report) error {
	if a.operator.report != "" {
		data, err := json.MarshalIndent(report, "", "  ")
		if err == nil {
			err = os.WriteFile(a.operator.report, append(data, '\n'), 0o644)
		}
		if err != nil {
			return fmt.Errorf("writing the report: %w", err)
		}
	}
	a.operator.reported = true
	if report.Findings.Failed() {
		return errReported
	}
	return nil
}
