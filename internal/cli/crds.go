package cli

import (
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
)

func (a *app) crdsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crds --version VERSION",
		Short: "Print a release's CRDs",
		Long: "Print a release's CRDs as render writes them: upstream's, with the conversion webhook's location set, " +
			"and protected from pruning.",
		Example: `  karpenter-render crds --version 1.14.1 | kubectl apply --server-side --force-conflicts -f -
  karpenter-render crds --version 1.0.14 --webhook-namespace karpenter --webhook-service karpenter`,
		Args: cobra.NoArgs,
	}
	flags := optionFlags(cmd, nil, "version", "crdDigest", "webhook", "webhookService", "webhookNamespace", "webhookPort")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		r, _, err := a.pinned(flags())
		if err != nil {
			return err
		}
		// A render of nothing, so that the CRDs and the warnings about them are those of any other.
		request := a.request(cmd.Context(), nil, nil, flags().With("version", r.String()).With("crds", config.CRDsAlways))
		request.OnlyCRDs = true
		result, err := a.render(request)
		if err != nil {
			return err
		}
		return a.print(result.Objects)
	}
	cmd.AddCommand(a.crdsPullCommand())
	return cmd
}
