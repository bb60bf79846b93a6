package source

import (
	"slices"

	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// Archives returns the packed dependencies of the workspace's charts, sorted by path. The walk does not open them.
func (w *Workspace) Archives() []string {
	all, _ := w.files() // Files reports the error
	return slices.Clone(all.archives)
}

// ChartContents lists what a chart's folder or archive holds, as helm.Options.Contents does.
func (w *Workspace) ChartContents(location string) (contents []helm.Content, whole bool) {
	return helm.Options{Root: w.options.root()}.Contents(location)
}

// ChartWith is the spec of a chart with the workspace's values, and more in the syntax of --set, over which the user's own --set wins.
func (w *Workspace) ChartWith(dir string, set []string) Spec {
	options := w.options.Chart
	options.Set = slices.Concat(set, options.Set)
	return Spec{Path: dir, Helm: &options}
}
