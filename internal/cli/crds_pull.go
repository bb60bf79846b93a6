package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

// parallelPulls is low because each release is several requests, and upstream's host limits their rate.
const parallelPulls = 3

func (a *app) crdsPullCommand() *cobra.Command {
	var all bool
	var dir string
	cmd := &cobra.Command{
		Use:   "pull (--version VERSION | --all)",
		Short: "Fill the cache, or a folder, with releases' CRDs",
		Long: `Fill the cache, or a folder that is then a CRD source, with upstream's CRDs, each checked by digest.

It prints each release with its digest, which is the crdDigest option for a release newer than this build knows.
Releases that are already there are not fetched again.`,
		Example: `  karpenter-render crds pull --version 0.37.8
  karpenter-render crds pull --all --output-dir ./crds
  karpenter-render crds pull --all --version '>=1.0'`,
		Args: cobra.NoArgs,
	}
	flags := optionFlags(cmd, nil, "version", "crdDigest")
	cmd.Flags().BoolVar(&all, "all", false, "Every known release, or every one that matches --version")
	cmd.Flags().StringVar(&dir, "output-dir", "", "The folder to fill in place of the cache")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := resolveFlags(flags())
		if err != nil {
			return err
		}
		if options.Version == "" && !all {
			return errors.New("name a release with --version, or take every one with --all")
		}
		releases, err := matchingReleases(options.Version)
		if err != nil {
			return err
		}
		if !all {
			releases = releases[len(releases)-1:]
		}
		if dir == "" {
			if dir, err = a.admin.store.Cache(); err != nil {
				return err
			}
		}
		return a.pull(cmd.Context(), releases, options.CRDDigest, dir)
	}
	return cmd
}

func (a *app) pull(ctx context.Context, releases []release.Release, digest, dir string) error {
	bar := progressbar.NewOptions(len(releases),
		progressbar.OptionSetWriter(a.Err), progressbar.OptionSetVisibility(isTerminal(a.Err)),
		progressbar.OptionSetDescription("Pulling CRDs"), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	digests := make([]string, len(releases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelPulls)
	for i, r := range releases {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				digests[i], err = a.admin.store.Pull(ctx, r, digest, dir)
				_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
			}
			return a.admin.store.WithoutPassword(err)
		})
	}
	if err := errors.Join(group.Wait(), bar.Finish()); err != nil {
		return err
	}
	for i, r := range releases {
		fmt.Fprintf(a.Out, "%s %s\n", r, digests[i])
		if !r.Known() {
			fmt.Fprintf(a.Err, "%s is newer than this build knows. Pin its CRDs with crdDigest: %q\n", r, digests[i])
		}
	}
	fmt.Fprintf(a.Err, "The CRDs are in %s.\n", dir)
	return nil
}
