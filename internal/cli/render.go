package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

func (a *app) renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [PATH...|-]",
		Short: "Print manifests converted for one Karpenter version, with its CRDs",
		Long: `Render reads files, folders, a kustomization, a chart or stdin, and prints the same objects with
Karpenter's converted for one Karpenter version. It changes no input file. With no path it reads stdin,
or the current folder if stdin is a terminal.`,
		Example: `  karpenter-render render examples/alpha --version 1.14.1
  karpenter-render render --cluster prod
  helm template pools ./chart | karpenter-render render - --version 1.0.14 --crds never`,
	}
	overrides := optionFlags(cmd, nil)
	sources := a.sourceFlags(cmd)
	outputDir := cmd.Flags().String("output-dir", "", "Write each object to a file in this folder, instead of stdout")
	name := cmd.Flags().String("cluster", "", "Print the Karpenter objects that this cluster of the repository receives")
	outside := outsideFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		given, err := outside()
		switch {
		case err != nil:
			return err
		case cmd.Flags().Changed("cluster"):
			return a.renderCluster(cmd.Context(), clusterRender{*name, paths, sources(overrides()), overrides(), given, *outputDir})
		case len(given.Arguments) > 0:
			return errors.New("--repo and --cluster-secrets need --cluster: without it, render follows no app")
		}
		if len(paths) == 0 && a.isTyped() {
			paths = []string{"."}
		} else if len(paths) == 0 {
			paths = []string{source.Stdin}
		}
		go render.WarmUp()
		options := sources(overrides())
		objects, findings, err := source.Open(cmd.Context(), paths, options).Objects(cmd.Context())
		if err != nil {
			return err
		}
		request := a.request(cmd.Context(), objects, nil, overrides())
		request.Namespace, request.Known = options.Chart.Namespace, findings
		request.NotPruned, request.OnlyPrinted = *outputDir == "", *outputDir == ""
		result, err := a.render(request)
		if err != nil {
			return err
		} else if *outputDir != "" {
			return a.writeFiles(cmd.Context(), *outputDir, result.Objects)
		}
		return a.print(result.Objects)
	}
	return cmd
}

// render runs the pipeline and presents its findings. The error is nil only if the objects may be used.
func (a *app) render(request render.Request) (render.Result, error) {
	result, err := render.Run(request)
	if err != nil {
		return result, a.abort(result.Release, result.Findings, err)
	}
	return result, a.present(result.Release, result.Findings)
}

// print writes objects on stdout, all or nothing.
func (a *app) print(objects []*manifest.Object) error {
	stream, err := manifest.Print(objects)
	if err == nil {
		_, err = a.Out.Write(stream)
	}
	return err
}
