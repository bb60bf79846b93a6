package cli

import (
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

func (a *app) postRenderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "post-render",
		Short: "Run as a Helm post-renderer",
		Long: `Post-render rewrites the manifests that Helm sends on stdin. Helm 3 runs it directly, and Helm 4
through the plugin in helm-plugin/. Helm shows few of its findings or none, so pass --report.`,
		Example: `  helm3 template ./pools --post-renderer karpenter-render --post-renderer-args post-render --post-renderer-args --version=1.14.1
  helm template ./pools | karpenter-render post-render --version 1.14.1`,
		Args: cobra.NoArgs,
	}
	// Helm cannot install a CRD and its objects in one release, and does not take over one that exists.
	defaults := config.Layer{}.With("crds", config.CRDsNever)
	overrides := optionFlags(cmd, defaults)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		go render.WarmUp()
		objects, findings, err := source.Open(cmd.Context(), []string{source.Stdin}, source.Options{Stdin: a.In}).Objects(cmd.Context())
		if err != nil {
			return err
		} else if findings.Failed() {
			return a.present(release.Release{}, findings)
		}
		request := a.request(cmd.Context(), objects, defaults, overrides())
		request.WarningsHidden, request.OnlyPrinted, request.Known = true, true, findings
		result, err := a.render(request)
		if err != nil {
			return err
		}
		return a.print(result.Objects)
	}
	return cmd
}
