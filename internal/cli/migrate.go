package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/journal"
	"github.com/karpenter-render/karpenter-render/internal/migrate"
)

func (a *app) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate PATH...",
		Short: "Rewrite manifests, overlays and Terraform heredocs in place for a Karpenter version",
		Long: `Migrate rewrites the files at and below the paths: Karpenter's objects, the patches of kustomize
overlays, manifests in Terraform heredocs and ConfigMaps, workloads, and the controller's chart
values. Comments and layout stay. Each kustomization is built before and after, to verify that it
builds the same result. If anything is an error, no file changes. If a run is killed, run it again.`,
		Example: `  karpenter-render migrate . --version 1.14.1 --diff
  karpenter-render migrate clusters --version 0.32.10 --role KarpenterNodeRole
  karpenter-render migrate clusters/prod --version 1.14.1 --pin-amis --live live.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	var migrator migrate.Migrator
	diff := cmd.Flags().Bool("diff", false, "Print the changes as a unified diff, and write nothing")
	check := cmd.Flags().Bool("check", false, "Exit with 1 if a file would change, and write nothing")
	pin := cmd.Flags().Bool("pin-amis", false, "Replace @latest in each AMI alias with the release that --live shows")
	live := cmd.Flags().String("live", "", "For --pin-amis, what kubectl get -o yaml printed for EC2NodeClasses and NodeClaims; - for stdin")
	loadRestrictorFlag(cmd, &migrator.Unrestricted)
	cmd.Flags().BoolVar(&migrator.Helm, "enable-helm", false, "Allow kustomizations to use helmCharts")
	defaults := config.Layer{}.With("workloads", config.WorkloadsRewrite)
	overrides := optionFlags(cmd, defaults)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		migrator.Request, migrator.Offline = a.request(cmd.Context(), nil, defaults, overrides()), a.admin.store.Offline
		migrator.Check = *check
		if *pin != (*live != "") {
			return errors.New("--pin-amis and --live FILE need each other")
		}
		if *pin {
			var err error
			if migrator.Live, err = a.readLive(*live); err != nil {
				return fmt.Errorf("reading the live export: %w", err)
			}
		}
		if !*diff && !*check {
			if err := a.undoStoppedRun(cmd.Context(), paths); err != nil {
				return err
			}
		}
		count, done := a.progress()
		migration, err := migrator.Plan(cmd.Context(), paths, count)
		done()
		if err := cmp.Or(err, a.present(migration.Release, migration.Findings)); err != nil {
			fmt.Fprintln(a.Err, "No file was changed.")
			return err
		}
		a.showCharts(cmd.Context(), migrator, migration)
		if err := a.finishMigration(cmd.Context(), paths, migration, *diff, *check); err != nil {
			return err
		}
		if *check && len(migration.Changes) > 0 {
			return errReported
		}
		return nil
	}
	return cmd
}

// undoStoppedRun goes back to the old files, so that this run shows the findings of a whole one.
func (a *app) undoStoppedRun(ctx context.Context, paths []string) error {
	restored, err := journal.Recover(ctx, paths)
	if restored > 0 {
		fmt.Fprintf(a.Err, "note: an earlier run was stopped halfway; put back %s that it had changed\n", countFiles(restored))
	}
	return err
}

func (a *app) finishMigration(ctx context.Context, paths []string, migration migrate.Migration, diff, check bool) error {
	writes := !diff && !check
	if writes {
		if err := migrate.Write(ctx, migration.Changes); err != nil {
			return err
		}
	}
	var err error
	if diff {
		err = a.printDiffs(paths, migration.Changes)
	} else {
		err = listChanges(a.Out, migration.Changes)
	}
	fmt.Fprintln(a.Err, migrationSummary(migration, writes))
	if err != nil {
		return fmt.Errorf("printing the changes: %w", err)
	}
	return nil
}

func listChanges(w io.Writer, changes []migrate.Change) error {
	for _, change := range changes {
		if _, err := fmt.Fprintf(w, "%-7s  %s\n", verb(change), quotePath(change.Path)); err != nil {
			return err
		}
	}
	return nil
}

func countFiles(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", n)
}

func verb(change migrate.Change) string {
	switch {
	case change.Before == nil:
		return "add"
	case change.After == nil:
		return "delete"
	}
	return "rewrite"
}

func migrationSummary(migration migrate.Migration, written bool) string {
	files := countFiles(len(migration.Changes))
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
func (a *app) showCharts(ctx context.Context, migrator migrate.Migrator, migration migrate.Migration) {
	for _, dir := range migration.Charts {
		change, findings, err := migrator.RenderChart(ctx, dir, migration.Release)
		switch name := quotePath(dir); {
		case err != nil:
			fmt.Fprintf(a.Err, "\nThe chart %s does not render with its default values: %q\n", name, err)
		case findings.Failed():
			fmt.Fprintf(a.Err, "\nWhat the chart %s renders with its default values cannot be migrated:\n", name)
			a.show(findings)
		case string(change.Before) != string(change.After):
			fmt.Fprintf(a.Err, "\nEdit the chart %s by hand, so that its output changes like this:\n", name)
			showAdvice(a.Err, change)
			continue
		}
		fmt.Fprintf(a.Err, "To see what it has to produce with your values: karpenter-render render %s --values FILE --version %s\n",
			pathArgument(dir), migration.Release)
	}
}
