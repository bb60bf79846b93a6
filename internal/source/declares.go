package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

var (
	declaringKind = regexp.MustCompile(`\bkind\W{1,4}(Application|ApplicationSet|Kustomization|HelmRelease|FluxInstance|ResourceSet)\b`)
	declaringAPIs = []string{"argoproj.io/v1alpha1", "toolkit.fluxcd.io/", "fluxcd.controlplane.io/"}
)

// DeclaresApps reports whether text may hold an app of Argo CD or Flux, a template of one, or the Secret of an Argo CD cluster.
func DeclaresApps(text []byte) bool {
	if IsFluxComponents(text) {
		return false
	}
	hasAPI := slices.ContainsFunc(declaringAPIs, func(api string) bool { return bytes.Contains(text, []byte(api)) })
	return hasAPI && declaringKind.Match(text) || bytes.Contains(text, []byte("argocd.argoproj.io/secret-type"))
}

// IsFluxComponents reports whether text is a gotk-components.yaml. Each cluster of Flux has that generated file of 600 kB,
// whose CRDs name many kinds and fields.
func IsFluxComponents(text []byte) bool {
	return bytes.Contains(text[:min(len(text), 200)], []byte("\n# Components: source-controller"))
}

var helmfileName = regexp.MustCompile(`(^|/)(helmfile([._-][^/]*)?|helmfile\.d/[^/]+)\.ya?ml(\.gotmpl)?$`)

// IsHelmfile reports whether a file is named as helmfile's are.
func IsHelmfile(name string) bool {
	return strings.Contains(name, "helmfile") && helmfileName.MatchString(name)
}

// Declarations returns the files for which DeclaresApps, DeclaresControlPlane or IsHelmfile holds, sorted by path,
// whether or not they are among Files.
// Past the limit on input, the rest are left out.
func (w *Workspace) Declarations() []File {
	all, _ := w.files() // Files reports the error
	var files []File
	unread := manifest.MaxInput
	for _, name := range slices.Compact(slices.Sorted(slices.Values(all.declaring))) {
		if f, ok := w.File(name); ok {
			files = append(files, f)
		} else if _, data, ok := w.readNamed(name); ok && len(data) <= unread {
			files, unread = append(files, newFile(name, data)), unread-len(data)
		}
	}
	return files
}

// DeclaresControlPlane reports whether text may hold an EKS cluster for eksctl, ACK, Crossplane or CloudFormation.
func DeclaresControlPlane(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return has("eksctl.io/v1") || has("AWS::EKS::Cluster") || (has("eks.services.k8s.aws/") || has("eks.aws.")) && has("Cluster")
}
