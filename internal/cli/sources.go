package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// sourceFlags gives a command the flags for kustomizations and charts. The function that it returns
// takes the options that were set, of which a chart needs kubeVersion.
func (a *app) sourceFlags(cmd *cobra.Command) func(config.Layer) source.Options {
	var options source.Options
	flags := cmd.Flags()
	flags.StringArrayVarP(&options.Chart.ValueFiles, "values", "f", nil, "A values file for a chart; later ones win")
	flags.StringArrayVar(&options.Chart.Set, "set", nil, "A value for a chart, as key=value")
	flags.StringVar(&options.Chart.ReleaseName, "release-name", "", "A chart's release name")
	flags.StringVarP(&options.Chart.Namespace, "namespace", "n", "", "A chart's namespace, and where a controller without one will run")
	loadRestrictorFlag(cmd, &options.Build.Unrestricted)
	flags.BoolVar(&options.Build.Helm, "enable-helm", false, "Let a kustomization use helmCharts")
	return func(overrides config.Layer) source.Options {
		kubeVersion := clusterVersion()
		for _, flag := range overrides {
			if flag.Name == "kubeVersion" {
				kubeVersion = strings.TrimSpace(flag.Value)
			}
		}
		options.Stdin = a.In
		options.Chart.KubeVersion, options.Build.KubeVersion = kubeVersion, kubeVersion
		options.Chart.APIVersions, options.Build.APIVersions = clusterAPIVersions(), clusterAPIVersions()
		options.Chart.Offline, options.Build.Offline = a.admin.store.Offline, a.admin.store.Offline
		return options
	}
}

// loadRestrictorFlag takes kustomize's own flag and its values.
func loadRestrictorFlag(cmd *cobra.Command, unrestricted *bool) {
	const rootOnly, none = "LoadRestrictionsRootOnly", "LoadRestrictionsNone"
	const usage = "With " + none + " as its `value`, a kustomization may name files outside its folder"
	cmd.Flags().Func("load-restrictor", usage, func(value string) error {
		if value != rootOnly && value != none {
			return fmt.Errorf("it must be %s or %s", rootOnly, none)
		}
		*unrestricted = value == none
		return nil
	})
}
