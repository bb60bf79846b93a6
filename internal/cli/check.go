package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/karpenter-render/karpenter-render/internal/check"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/report"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

func (a *app) checkCommand() *cobra.Command {
	var format string
	var all bool
	var request check.Request
	formats := map[string]func(io.Writer, check.Report) error{
		"text":   func(w io.Writer, r check.Report) error { return report.CheckText(w, r, screenOf(w, all)) },
		"json":   report.JSON[check.Report],
		"github": func(w io.Writer, r check.Report) error { return report.GitHub(w, r.Findings) },
		"sarif":  report.SARIF,
	}
	cmd := &cobra.Command{
		Use:   "check [PATH...|-]",
		Short: "Check a repository for problems with a Karpenter version",
		Long: `Show each cluster's Karpenter version and where it is set, the objects by API version, what would go wrong
on that version and on the target version, and the command to run next. It changes nothing.

It builds what Argo CD, Flux, Terraform and helmfile deliver, and reports what it cannot evaluate as not-read.
It also searches every text file that git does not ignore for removed fields, labels, metrics and chart values.
It exits with 1 only if a finding is an error; --strict makes warnings errors.`,
		Example: `  karpenter-render check
  karpenter-render check clusters/prod --version 1.0.14
  karpenter-render check --base origin/main --format github
  cdk8s synth --stdout | karpenter-render check - --version 1.14.1`,
	}
	flags := optionFlags(cmd, nil, "version", "from", "role", "instanceProfile", "legacy", "sharedKubelet", "imdsHopLimit", "ipv6",
		"kubeVersion", "validate", "placeholders", "strict", "allow")
	cmd.Flag("version").Usage = "The version to check against, such as 1.0.14, or a constraint such as ~1.0 (default the newest known)"
	cmd.Flags().StringVar(&request.Base, "base", "", "Report only the findings that this git ref or folder lacks")
	cmd.Flags().StringArrayVar(&request.Only, "cluster", nil, "Check only the clusters whose `name` matches this glob (repeatable)")
	outside := outsideFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text, json, github or sarif")
	cmd.Flags().BoolVar(&all, "all", false, "Show every cluster, version and finding instead of a summary")
	// The error is for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		write, ok := formats[format]
		if !ok {
			return fmt.Errorf("--format takes text, json, github or sarif, not %q", format)
		}
		if request.Base == "" && cmd.Flags().Changed("base") {
			return errEmptyBase
		}
		if len(paths) == 0 {
			paths = []string{"."}
		}
		var err error
		if request.Outside, err = outside(); err != nil {
			return err
		}
		result, err := a.check(cmd.Context(), paths, flags(), request)
		if err == nil {
			err = write(a.Out, result)
		}
		if err != nil {
			return err
		}
		// These two formats have no summary.
		if leftOut := report.LeftOut(result); leftOut != "" && (format == "github" || format == "sarif") {
			fmt.Fprintln(a.Err, "Findings that are not shown: "+finding.Printable(leftOut))
		}
		return a.conclude(result.Version, result.Findings)
	}
	return cmd
}

// check fills in the workspace and the render of a request, and runs it.
func (a *app) check(ctx context.Context, paths []string, flags config.Layer, request check.Request) (check.Report, error) {
	count, done := a.progress()
	defer done()
	// A check fetches nothing but CRDs, and does not hold a kustomization to kustomize's default restrictions.
	options := source.Options{Keep: check.Matters, Progress: count, Stdin: a.In}
	options.Build.Unrestricted, options.Build.Offline, options.Chart.Offline, options.Chart.SkipCRDs = true, true, true, true
	request.Workspace, request.Render = source.Open(ctx, paths, options), a.request(ctx, nil, nil, flags)
	return check.Run(ctx, request)
}

func screenOf(w io.Writer, all bool) report.Screen {
	// Long lines of prose are hard to read, however wide the window.
	const usual, widest = 80, 120
	screen := report.Screen{Coloured: isColoured(w), All: all}
	if file, ok := w.(*os.File); ok && isTerminal(w) {
		width, _, _ := term.GetSize(int(file.Fd())) // zero if the terminal does not say
		screen.Width = min(cmp.Or(width, usual), widest)
	}
	return screen
}
