package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
)

// A Remote is a resource or a chart that a build would have to download.
type Remote struct {
	// File is the kustomization that names it.
	File string
	// Name is a resource's address, or a chart's name.
	Name string
	// Chart is its index in helmCharts, and -1 for a resource.
	Chart int
}

// dropRemote takes them out of a kustomization, and reports whether there were any.
func (v *view) dropRemote(path string, k *types.Kustomization) (dropped bool) {
	dir := filepath.Dir(path)
	drop := func(name string, chart int) {
		dropped = true
		v.Skipped(Remote{filepath.ToSlash(v.display(path)), name, chart})
	}
	for _, names := range []*[]string{&k.Resources, &k.Bases, &k.Components} { //nolint:staticcheck // bases is deprecated, and still in use
		*names = slices.DeleteFunc(*names, func(name string) bool {
			isRemote := v.isRemote(dir, name) && !fileScheme.MatchString(name)
			if isRemote {
				drop(name, -1)
			}
			return isRemote
		})
	}
	var local []types.HelmChart
	for i, chart := range k.HelmCharts {
		c := helmChart{*cmp.Or(k.HelmGlobals, &types.HelmGlobals{}), chart}
		if chart.Name != "" && !v.IsDir(filepath.Join(c.home(dir), c.Name)) {
			drop(chart.Name, i)
		} else {
			local = append(local, chart)
		}
	}
	k.HelmCharts = local
	return dropped
}
