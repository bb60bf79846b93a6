package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/plan"
	"github.com/karpenter-render/karpenter-render/internal/report"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

var errEmptyBase = errors.New("--base is empty: name a folder, a file or a git ref")

// planFlags are the flags that only plan has.
type planFlags struct {
	base, live, format, fromKubeVersion string
	clusters                            []string
	all                                 bool
}

func (a *app) planCommand() *cobra.Command {
	var own planFlags
	cmd := &cobra.Command{
		Use:   "plan [PATH...] (--base REF | [--from VERSION] --version VERSION)",
		Short: "Show what a change or an upgrade does to nodes",
		Long: `Plan shows whether each NodePool's nodes are kept, replaced or deleted, in each cluster of a repository.
For an upgrade it also lists the breaking changes, the IAM changes and the steps. It changes nothing.

With --base it compares the manifests with an earlier state of them, as for a pull request.
With --version it plans an upgrade from each cluster's own version, or from --from.
With --from and --version but no path it reads no file, and shows the general upgrade path.
With --live it starts from what the cluster holds, and gives a verdict for each node.`,
		Example: `  karpenter-render plan --base origin/main
  karpenter-render plan ./karpenter --from 0.31.5 --version 1.14.1
  karpenter-render plan . --version 1.14.1 --cluster 'clusters/prod-*'
  kubectl get nodes,nodeclaims.karpenter.sh,nodepools.karpenter.sh,ec2nodeclasses.karpenter.k8s.aws -o yaml > live.yaml
  karpenter-render plan ./karpenter --from 0.37.8 --version 1.0.14 --live live.yaml`,
	}
	formats := []string{"text", "markdown", "json"}
	cmd.Flags().StringVar(&own.base, "base", "", "The manifests before the change: a folder, a file or a git ref")
	cmd.Flags().StringVar(&own.live, "live", "",
		"What kubectl get -o yaml printed for nodes, Machines, NodeClaims, NodePools, EC2NodeClasses, CRDs and pods; - for stdin")
	kubeVersionFlag(cmd, &own.fromKubeVersion, "from-kube-version", "The Kubernetes `version` before the change, in place of the base's")
	cmd.Flags().StringArrayVar(&own.clusters, "cluster", nil, "Plan only the clusters whose `name` matches this glob (repeatable)")
	cmd.Flags().StringVar(&own.format, "format", formats[0], "text, markdown or json")
	cmd.Flags().BoolVar(&own.all, "all", false, "Show every cluster, reason and upgrade step instead of a summary")
	// The error is for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	overrides := optionFlags(cmd, nil)
	sources, outside := a.sourceFlags(cmd), outsideFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case !slices.Contains(formats, own.format):
			return fmt.Errorf("--format must be text, markdown or json, not %q", own.format)
		case own.base == "" && cmd.Flags().Changed("base"):
			return errEmptyBase
		case own.live == source.Stdin && slices.Contains(paths, source.Stdin):
			return errors.New("the manifests and --live cannot both be read from stdin")
		case len(paths) == 0 && (own.base != "" || len(own.clusters) > 0):
			paths = []string{"."}
		case len(paths) == 0 && !slices.ContainsFunc([]string{"from", "version", "live"}, cmd.Flags().Changed):
			return plan.ErrNoStart
		}
		named := plan.Sources{Paths: paths, Options: sources(overrides()), Flags: overrides(), Base: own.base, Live: own.live}
		var err error
		if named.Outside, err = outside(); err != nil {
			return err
		}
		count, done := a.progress()
		defer done()
		named.Options.Progress = count
		request, err := a.planRequest(cmd.Context(), named, own.clusters, overrides())
		if err != nil {
			return err
		}
		request.FromKubeVersion = own.fromKubeVersion
		planned, err := plan.Run(request)
		done()
		if err != nil {
			return a.abort(planned.Version, planned.Findings, err)
		}
		if err := a.printPlan(planned, own); err != nil {
			return err
		}
		return a.conclude(planned.Version, planned.Findings)
	}
	return cmd
}

func (a *app) planRequest(ctx context.Context, sources plan.Sources, only []string, overrides config.Layer) (plan.Request, error) {
	manifests, err := plan.Read(ctx, sources)
	if err != nil {
		return plan.Request{}, err
	}
	host := a.request(ctx, nil, nil, overrides)
	request := plan.Request{
		Manifests:       manifests,
		Layers:          cluster.Layers{Defaults: host.Defaults, Overrides: host.Overrides},
		CRDs:            host.CRDs,
		Namespace:       sources.Options.Chart.Namespace,
		SourceFlags:     sourceArguments(sources.Options),
		Only:            only,
		NeedsOneCluster: singleClusterFlag(sources),
		Now:             time.Now(),
	}
	if sources.Live != "" {
		request.Live, err = a.readLive(sources.Live)
		if err != nil {
			return plan.Request{}, fmt.Errorf("reading the live export: %w", err)
		}
	}
	return request, nil
}

// singleClusterFlag names an input that describes one cluster, or gives "".
func singleClusterFlag(sources plan.Sources) string {
	switch {
	case sources.Live != "":
		return "--live"
	case len(sources.Options.Chart.ValueFiles) > 0:
		return "--values"
	case len(sources.Options.Chart.Set) > 0:
		return "--set"
	case slices.Contains(sources.Paths, source.Stdin):
		return "stdin"
	}
	return ""
}

// sourceArguments gives back the flags that made the options.
func sourceArguments(options source.Options) []string {
	var arguments []string
	repeat := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				arguments = append(arguments, flag, value)
			}
		}
	}
	repeat("--values", options.Chart.ValueFiles...)
	repeat("--set", options.Chart.Set...)
	repeat("--release-name", options.Chart.ReleaseName)
	repeat("--namespace", options.Chart.Namespace)
	if options.Build.Unrestricted {
		repeat("--load-restrictor", "LoadRestrictionsNone")
	}
	if options.Build.Helm {
		arguments = append(arguments, "--enable-helm")
	}
	return arguments
}

func (a *app) readLive(path string) (*manifest.File, error) {
	in, name := a.In, "stdin"
	if path != source.Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in, name = file, path
	}
	data, err := readWithinLimit(in, name)
	if err != nil {
		return nil, err
	}
	return manifest.Parse(name, data), nil
}

func readWithinLimit(in io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, manifest.MaxInput+1))
	if err == nil && len(data) > manifest.MaxInput {
		err = fmt.Errorf("%s is over the limit of %d MiB", name, manifest.MaxInput>>20)
	}
	return data, err
}

func (a *app) printPlan(planned plan.Plan, own planFlags) error {
	switch own.format {
	case "json":
		return report.JSON(a.Out, planned)
	case "markdown":
		return report.PlanMarkdown(a.Out, planned)
	default:
		return report.PlanText(a.Out, planned, screenOf(a.Out, own.all))
	}
}
