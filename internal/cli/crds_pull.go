package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
)

func (a *app) crdsPullCommand() *cobra.Command {
	var all bool
	var dir string
	cmd := &cobra.Command{
		Use:   "pull (--version VERSION | --all)",
		Short: "Fill the cache, or a folder, with releases' CRDs",
		Long: `Fill the cache, or a folder that is then a CRD source, with upstream's CRDs, each checked by digest.

It prints each release with its digest, which is the crdDigest option for a release newer than this build knows.
A file is downloaded once, however many releases have it, and a pull that failed goes on where it stopped.`,
		Example: `  karpenter-render crds pull --version 0.37.8
  karpenter-render crds pull --all --output-dir ./crds
  karpenter-render crds pull --all --version '>=1.0'`,
		Args: cobra.NoArgs,
	}
	flags := optionFlags(cmd, nil, "version", "crdDigest")
	cmd.Flags().BoolVar(&all, "all", false, "Every known release, or every one that matches --version")
	cmd.Flags().StringVar(&dir, "output-dir", "", "The folder to fill in place of the cache")
	maxWait := cmd.Flags().Duration("max-wait", 5*time.Minute, "How long to wait, for each release, when the server answers with Retry-After")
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
		store := a.admin.store
		store.MaxWait = max(*maxWait, 0)
		return a.pull(cmd.Context(), store, releases, options.CRDDigest, dir)
	}
	return cmd
}

func (a *app) pull(ctx context.Context, store crd.Store, releases []release.Release, digest, dir string) error {
	bar := progressbar.NewOptions(len(releases),
		progressbar.OptionSetWriter(a.Err), progressbar.OptionSetVisibility(isTerminal(a.Err)),
		progressbar.OptionSetDescription("Pulling CRDs"), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	digests := make([]string, len(releases))
	// One release at a time, so that each finds the files that it shares with those before it.
	for i, r := range releases {
		var once sync.Once
		store.Waiting = func(wait time.Duration) {
			once.Do(func() { fmt.Fprintf(a.Err, "The CRD source asks for a wait of %s.\n", wait.Round(time.Second)) })
		}
		err := ctx.Err()
		if err == nil {
			digests[i], err = store.Pull(ctx, r, digest, dir)
		}
		if err != nil {
			return errors.Join(store.WithoutPassword(err), bar.Finish())
		}
		_ = bar.Add(1) // a bar that cannot be drawn is no reason to stop
	}
	if err := bar.Finish(); err != nil {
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
