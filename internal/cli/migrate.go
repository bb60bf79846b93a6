package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/repo"
)

func (a *app) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate PATH...",
		Short: "Rewrite manifests, overlays and Terraform heredocs in place for one release",
		Long: `Migrate rewrites the files at and below the paths: Karpenter's objects, the patches of kustomize
overlays, manifests in Terraform heredocs and ConfigMaps, workloads, and the controller's chart
values. Comments and layout stay. Each kustomization is built before and after, to prove that it
keeps its meaning. If anything is an error, no file changes.`,
		Example: `  karpenter-render migrate . --version 1.14.1 --diff
  karpenter-render migrate clusters --version 0.32.10 --role KarpenterNodeRole`,
		Args: cobra.MinimumNArgs(1),
	}
	var migrator repo.Migrator
	diff := cmd.Flags().Bool("diff", false, "Print the changes as a unified diff, and write nothing")
	check := cmd.Flags().Bool("check", false, "Exit with 1 if a file would change, and write nothing")
	loadRestrictorFlag(cmd, &migrator.Unrestricted)
	cmd.Flags().BoolVar(&migrator.Helm, "enable-helm", false, "Let a kustomization use helmCharts")
	defaults := config.Layer{}.With("workloads", config.WorkloadsRewrite)
	overrides := optionFlags(cmd, defaults)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		migrator.Request, migrator.Offline = a.request(cmd.Context(), nil, defaults, overrides()), a.operator.store.Offline
		count, done := a.fileProgress()
		migration, err := migrator.Plan(cmd.Context(), paths, count)
		done()
		if err := cmp.Or(err, a.present(migration.Release, migration.Findings)); err != nil {
			fmt.Fprintln(a.Err, "No file was changed.")
			return err
		}
		a.showCharts(cmd.Context(), migrator, migration)
		return a.finishMigration(migration, *diff, *check)
	}
	return cmd
}

func (a *app) finishMigration(migration repo.Migration, diff, check bool) error {
	writes := !diff && !check
	if writes {
		if err := repo.Write(migration.Changes); err != nil {
			return err
		}
	}
	for _, change := range migration.Changes {
		if diff {
			printDiff(a.Out, change)
		} else {
			fmt.Fprintf(a.Out, "%-7s  %s\n", verb(change), change.Path)
		}
	}
	fmt.Fprintln(a.Err, migrationSummary(migration, writes))
	if check && len(migration.Changes) > 0 {
		return errReported
	}
	return nil
}

func verb(change repo.Change) string {
	switch {
	case change.Before == nil:
		return "add"
	case change.After == nil:
		return "delete"
	}
	return "rewrite"
}

func migrationSummary(migration repo.Migration, written bool) string {
	files := "1 file"
	if len(migration.Changes) > 1 {
		files = fmt.Sprintf("%d files", len(migration.Changes))
	}
	var releases []string
	for _, r := range migration.Releases {
		releases = append(releases, r.String())
	}
	target := strings.Join(releases, " and ")
	summary := fmt.Sprintf("%s would change for Karpenter %s.", files, target)
	switch {
	case len(migration.Changes) == 0:
		summary = fmt.Sprintf("No file to rewrite for Karpenter %s.", target)
	case written:
		summary = fmt.Sprintf("Changed %s for Karpenter %s.", files, target)
	}
	if migration.Findings.Count(finding.Warning) > 0 {
		summary += " Read the warnings above before you commit."
	}
	return summary
}

// showCharts tells a chart's author what its templates have to produce. That is advice and not a
// change, so it stays out of the diff on stdout.
func (a *app) showCharts(ctx context.Context, migrator repo.Migrator, migration repo.Migration) {
	for _, dir := range migration.Charts {
		change, findings, err := migrator.RenderChart(ctx, dir, migration.Release)
		switch {
		case err != nil:
			fmt.Fprintf(a.Err, "\nThe chart %s does not render with its default values: %v\n", dir, err)
		case findings.Failed():
			fmt.Fprintf(a.Err, "\nWhat the chart %s renders with its default values cannot be migrated:\n", dir)
			a.show(findings)
		case string(change.Before) != string(change.After):
			fmt.Fprintf(a.Err, "\nEdit the chart %s by hand, so that its output changes like this:\n", dir)
			printDiff(a.Err, change)
			continue
		}
		fmt.Fprintf(a.Err, "To see what it has to produce with your values: karpenter-render render %s --values FILE --version %s\n", dir, migration.Release)
	}
}

// printDiff writes a change in the form that git apply and patch -p1 take.
func printDiff(w io.Writer, change repo.Change) {
	from, to := "a/"+path.Clean(change.Path), "b/"+path.Clean(change.Path)
	if change.Before == nil {
		from = "/dev/null"
	} else if change.After == nil {
		to = "/dev/null"
	}
	text := udiff.Unified(from, to, diffText(change.Before), diffText(change.After))
	if !isColoured(w) {
		fmt.Fprint(w, text)
		return
	}
	for line := range strings.Lines(text) {
		paint := color.New(map[byte]color.Attribute{'-': color.FgRed, '+': color.FgGreen, '@': color.FgCyan}[line[0]])
		paint.EnableColor()
		fmt.Fprintln(w, paint.Sprint(strings.TrimSuffix(line, "\n")))
	}
}

// diffText keeps UTF-8 as it is, with any byte order mark, so that the diff applies.
func diffText(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return manifest.Decode(data)
}
