package deliver

import (
	"cmp"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// argoAppsChart is the Argo project's chart that prints the Applications and ApplicationSets in its values.
const argoAppsChart = "argocd-apps"

// argoApps gives what argoAppsChart would. Its values are maps by name, and lists before its release 2.0.
func argoApps(values *manifest.Node) []*manifest.Object {
	var objects []*manifest.Object
	for _, of := range []struct{ key, kind string }{{"applications", "Application"}, {"applicationsets", "ApplicationSet"}} {
		if values.Get(of.key) == nil {
			continue
		}
		for _, entry := range values.Get(of.key).Children {
			if entry.Is(manifest.Map) && !entry.Empty() {
				objects = append(objects, argoApp(of.kind, entry))
			}
		}
	}
	return objects
}

func argoApp(kind string, entry *manifest.Node) *manifest.Object {
	metadata := manifest.NewMap(manifest.NewString(cmp.Or(entry.Key, entry.Get("name").Text())).Named("name"))
	for _, key := range []string{"namespace", "finalizers"} {
		if field := entry.Get(key); field.Exists() {
			metadata.Append(field.Clone())
		}
	}
	root := manifest.NewMap(manifest.NewString("argoproj.io/v1alpha1").Named("apiVersion"), manifest.NewString(kind).Named("kind"),
		metadata.Named("metadata"), entry.Clone().Named("spec"))
	for _, n := range root.Walk() {
		if n.File == "" {
			n.Position = entry.Position
		}
	}
	o := manifest.New(root)
	o.Position = entry.Position
	return o
}
