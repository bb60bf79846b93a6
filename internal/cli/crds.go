package cli

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/crd"
)

func (a *app) crdsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crds --version VERSION",
		Short: "Print a release's CRDs",
		Long:  "Print a release's CRDs as a render emits them: upstream's, with the conversion webhook's location set, and protected from pruning.",
		Example: `  karpenter-render crds --version 1.14.1 | kubectl apply --server-side -f -
  karpenter-render crds --version 1.0.14 --webhook-namespace karpenter`,
		Args: cobra.NoArgs,
	}
	flags := optionFlags(cmd, nil, "version", "crdDigest", "webhook", "webhookService", "webhookNamespace", "webhookPort")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		r, options, err := a.pinned(flags())
		if err != nil {
			return err
		}
		files, err := a.operator.store.Load(cmd.Context(), r, options.CRDDigest)
		if err != nil {
			return err
		}
		documents := make([][]byte, len(files))
		for i, f := range files {
			documents[i], err = crd.Adapt(f, crd.Adaptation{
				Webhook: options.Webhook, Service: options.WebhookService, Namespace: options.WebhookNamespace, Port: options.WebhookPort, Wave: -1,
			})
			if err != nil {
				return err
			}
		}
		_, err = fmt.Fprintf(a.Out, "%s", bytes.Join(documents, []byte("---\n")))
		return err
	}
	cmd.AddCommand(a.crdsPullCommand())
	return cmd
}
