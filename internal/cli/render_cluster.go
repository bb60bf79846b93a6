package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/cluster"
	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/discover"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/render"
	"github.com/karpenter-render/karpenter-render/internal/source"
)

// A clusterRender is the arguments of render --cluster.
type clusterRender struct {
	name      string
	paths     []string
	options   source.Options
	flags     config.Layer
	outside   discover.Outside
	outputDir string
}

// renderCluster prints the Karpenter objects that one cluster of a repository receives.
func (a *app) renderCluster(ctx context.Context, c clusterRender) error {
	found, one, err := a.findCluster(ctx, c)
	if err != nil {
		return err
	}
	request := a.request(ctx, nil, config.Layer{}.With("crds", config.CRDsNever), c.flags)
	seen := map[*manifest.Object]bool{}
	for _, o := range one.Objects() {
		if !seen[o] && (karpenter.IsAnyProvider(o) || karpenter.IsKarpenter(o) || o.IsBrokenKarpenter() || karpenter.IsGlobalSettings(o)) {
			request.Objects, seen[o] = append(request.Objects, o), true
		}
	}
	request.Cluster, request.Known = one.Objects(), slices.Concat(one.Unread, found.Unread)
	request.Namespace, request.NotPruned = c.options.Chart.Namespace, c.outputDir == ""
	result, err := renderAsDelivered(request, one)
	result.Findings = result.Findings.In(one.Name)
	if err != nil {
		return a.abort(result.Release, result.Findings, err)
	}
	if err := a.present(result.Release, result.Findings); err != nil {
		return err
	}
	objects := slices.DeleteFunc(result.Objects, karpenter.IsGlobalSettings)
	if c.outputDir != "" {
		return a.writeFiles(ctx, c.outputDir, objects)
	}
	return a.print(objects)
}

func (a *app) findCluster(ctx context.Context, c clusterRender) (discover.Result, cluster.Cluster, error) {
	if len(c.paths) == 0 {
		c.paths = []string{"."}
	}
	count, done := a.progress()
	defer done()
	// The clusters are found as check finds them.
	c.options.Progress, c.options.Build.Unrestricted, c.options.Build.Offline, c.options.Chart.Offline = count, true, true, true
	workspace, _ := source.Open(ctx, c.paths, c.options).Without(c.outside.SecretsFile, c.outputDir)
	found, err := discover.Clusters(ctx, workspace, c.outside.Options(c.flags, ""))
	if err != nil {
		return found, cluster.Cluster{}, err
	}
	chosen, err := cluster.Select(found.Clusters, []string{c.name})
	if err != nil {
		return found, cluster.Cluster{}, err
	}
	var matched []cluster.Cluster
	for i, one := range found.Clusters {
		if chosen[i] {
			matched = append(matched, one)
		}
	}
	if len(matched) > 1 {
		return found, cluster.Cluster{}, fmt.Errorf("--cluster %s matches several clusters, and render prints one: %s", c.name,
			cluster.Names(matched))
	}
	return found, matched[0], nil
}

// renderAsDelivered converts nothing that is delivered as written, unless the user asks for another version than the cluster's.
func renderAsDelivered(request render.Request, one cluster.Cluster) (render.Result, error) {
	settings := one.Settings(cluster.Layers{Defaults: request.Defaults, Overrides: request.Overrides})
	written := one.AsWritten()
	if settings.Release == one.Settings(cluster.Layers{Defaults: request.Defaults}).Release {
		request.AsWritten = written
	}
	needsRender := slices.ContainsFunc(request.Objects, func(o *manifest.Object) bool { return !written[o] || o.Problem != nil })
	lacksOnlyVersion := len(settings.Findings) == 1 && settings.Findings[0].Code == finding.NoVersion
	if lacksOnlyVersion && len(request.Objects) > 0 && !needsRender {
		unchecked := finding.NotValidated.New("The objects are not validated, since nothing says which Karpenter version the cluster runs.",
			"Give its version in "+config.ClustersFile+".")
		return render.Result{Objects: request.Objects, Findings: settings.Options.Policy().Apply(append(request.Known, unchecked))}, nil
	}
	return render.RunAt(request, settings)
}
