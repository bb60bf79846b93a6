package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/report"
)

var errNoReport = errors.New("writing the report")

// present shows findings on stderr and concludes the run.
func (a *app) present(r release.Release, findings finding.List) error {
	a.show(findings.Sorted())
	return a.conclude(r, findings)
}

// abort shows what a run found before it broke, and keeps that for the report.
func (a *app) abort(r release.Release, findings finding.List, err error) error {
	a.admin.found = render.Result{Release: r, Findings: findings}.Report()
	a.show(a.admin.found.Findings)
	return err
}

// show folds findings for a person, and gives a log one a line.
func (a *app) show(findings finding.List) {
	if isTerminal(a.Err) {
		_ = report.Findings(a.Err, findings, isColoured(a.Err)) // there is nowhere to report that stderr is broken
	} else {
		fmt.Fprint(a.Err, findings)
	}
}

// conclude writes the report, and returns errReported if a finding is an error.
func (a *app) conclude(r release.Release, findings finding.List) error {
	return a.report(render.Result{Release: r, Findings: findings}.Report())
}

func (a *app) report(found finding.Report) error {
	a.admin.found = found
	if a.admin.report != "" {
		data, err := json.MarshalIndent(found, "", "  ")
		if err == nil {
			err = os.WriteFile(a.admin.report, append(data, '\n'), 0o644)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errNoReport, err)
		}
	}
	if found.Findings.Failed() {
		return errReported
	}
	return nil
}

// reportError writes the report of a run that broke, so that neither an earlier run's report nor an
// empty list of findings passes for a clean result.
func (a *app) reportError(cause error) error {
	if errors.Is(cause, errNoReport) {
		return nil
	}
	found := finding.NewReport(a.admin.found.Version, a.admin.found.Findings)
	found.Error = cause.Error()
	if err := a.report(found); !errors.Is(err, errReported) {
		return err
	}
	return nil
}

// showError marks each further line of an error. It can quote a path or a chart's own message, and
// a CI system reads a line that starts with :: as a command.
func (a *app) showError(err error) {
	prefix := "karpenter-render: "
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimRight(finding.Printable(line), " "); line != "" {
			fmt.Fprintln(a.Err, prefix+line)
			prefix = "  | "
		}
	}
}
