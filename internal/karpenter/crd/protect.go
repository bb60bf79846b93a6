package crd

import "strings"

const (
	syncOptions = "argocd.argoproj.io/sync-options"
	syncWave    = "argocd.argoproj.io/sync-wave"
)

// Protect returns the annotations to set so that Argo CD, Flux, Helm and kpt never delete an object
// that has the given ones. Its other Argo CD sync options are kept.
func Protect(annotations map[string]string) map[string]string {
	var options []string
	for option := range strings.SplitSeq(annotations[syncOptions], ",") {
		option = strings.TrimSpace(option)
		if name, _, _ := strings.Cut(option, "="); name != "" && name != "Prune" && name != "Delete" {
			options = append(options, option)
		}
	}
	return map[string]string{
		syncOptions:                         strings.Join(append(options, "Prune=false", "Delete=false"), ","),
		"kustomize.toolkit.fluxcd.io/prune": "disabled",
		"helm.sh/resource-policy":           "keep",
		"cli-utils.sigs.k8s.io/on-remove":   "keep",
	}
}
