package cli

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/argocd"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/render"
)

func (a *app) argoCDCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "argocd",
		Short:   "Run as an Argo CD plugin, or switch an Application to it",
		Example: "  karpenter-render argocd adopt application.yaml --version 1.14.1",
		// Without these, a misspelt command in plugin.yaml would print help as the app's manifests.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.generateCommand(), a.parametersCommand(), a.adoptCommand())
	return cmd
}

func (a *app) generateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "generate",
		Short: "Render the app in the current folder; Argo CD runs this",
		Long: `Generate reads the chart, kustomization or manifests in the current folder as Argo CD would, and
renders them. The app's parameters come from ARGOCD_APP_PARAMETERS.`,
		Example: `  ARGOCD_APP_PARAMETERS='[{"name": "version", "string": "1.14.1"}]' karpenter-render argocd generate`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			go render.WarmUp()
			input, err := argocd.App{Dir: ".", Env: os.Getenv, Offline: a.admin.store.Offline}.Load(cmd.Context())
			if err != nil {
				return err
			} else if input.Findings.Failed() {
				return a.present(release.Release{}, input.Findings)
			}
			request := a.request(cmd.Context(), input.Objects, input.Defaults, input.Options)
			request.Namespace, request.WarningsHidden, request.ManyApps = input.Namespace, true, true
			request.Known = input.Findings
			result, err := a.render(request)
			if err != nil {
				return err
			}
			return a.print(result.Objects)
		},
	}
}

func (a *app) parametersCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "parameters",
		Short:   "Describe the plugin's parameters to Argo CD's UI; Argo CD runs this",
		Example: "  karpenter-render argocd parameters",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			encoder := json.NewEncoder(a.Out)
			encoder.SetIndent("", "  ")
			return encoder.Encode(argocd.Announcements("."))
		},
	}
}
