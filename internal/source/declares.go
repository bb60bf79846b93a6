package source

import (
	"bytes"
	"regexp"
	"slices"
)

var (
	declaringKind = regexp.MustCompile(`\bkind\W{1,4}(Application|ApplicationSet|Kustomization|HelmRelease|FluxInstance|ResourceSet)\b`)
	declaringAPIs = []string{"argoproj.io/v1alpha1", "toolkit.fluxcd.io/", "fluxcd.controlplane.io/"}
)

// DeclaresApps reports whether text may hold an app of Argo CD or Flux, a template of one, or the Secret of an Argo CD cluster.
func DeclaresApps(text []byte) bool {
	hasAPI := slices.ContainsFunc(declaringAPIs, func(api string) bool { return bytes.Contains(text, []byte(api)) })
	return hasAPI && declaringKind.Match(text) || bytes.Contains(text, []byte("argocd.argoproj.io/secret-type"))
}
