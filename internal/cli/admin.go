package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/crd"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

// adminSettings holds the settings that a repository must never control.
type adminSettings struct {
	store  crd.Store
	report string
	// found is what the command has found so far.
	found finding.Report
}

func (o *adminSettings) register(root *cobra.Command) {
	// Any value but a plain no keeps the run off the network.
	offline := !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv("KARPENTER_RENDER_OFFLINE")))
	flags := root.PersistentFlags()
	flags.StringVar(&o.store.Source, "crd-source", "", "Folder or base URL to load Karpenter's CRDs from (KARPENTER_RENDER_CRD_SOURCE)")
	// The help prints a flag's default, and this URL can hold a password.
	o.store.Source = os.Getenv("KARPENTER_RENDER_CRD_SOURCE")
	flags.StringVar(&o.store.CacheDir, "cache-dir", os.Getenv("KARPENTER_RENDER_CACHE_DIR"),
		"Where downloaded CRDs are kept (KARPENTER_RENDER_CACHE_DIR)")
	flags.BoolVar(&o.store.Offline, "offline", offline, "Never use the network (KARPENTER_RENDER_OFFLINE)")
	// Only a plain yes gives trust.
	trust := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv("KARPENTER_RENDER_TRUST_CRD_SOURCE")))
	flags.BoolVar(&o.store.Trust, "trust-crd-source", trust,
		"Take a release newer than this build from the CRD source, with no digest (KARPENTER_RENDER_TRUST_CRD_SOURCE)")
	flags.StringVar(&o.report, "report", "", "Write the findings to this file as JSON, on failure too")
}

// findReport reads --report from a command line that failed to parse, since parsing stops at the first bad flag.
func (o *adminSettings) findReport(cmd *cobra.Command, args []string) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.AddFlagSet(cmd.Flags())
	flags.AddFlagSet(cmd.Root().PersistentFlags())
	// The run has already failed for whatever is wrong with the arguments.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if flag.Name == "report" {
			o.report = value
		}
		return nil
	})
}

// request starts a render request with what every integration takes from the administrator's settings and the environment.
func (a *app) request(ctx context.Context, objects []*manifest.Object, defaults, overrides config.Layer) render.Request {
	return render.Request{
		Objects:     objects,
		Defaults:    append(environmentDefaults(), defaults...),
		Overrides:   overrides,
		APIVersions: clusterAPIVersions(),
		CRDs:        a.admin.store.Loader(ctx),
	}
}

func clusterAPIVersions() []string {
	return strings.FieldsFunc(os.Getenv("KUBE_API_VERSIONS"), func(r rune) bool { return r == ',' || r == ' ' })
}
