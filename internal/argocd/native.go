package argocd

import (
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// The kinds of source, named as their blocks in an Application.
const (
	helmSource      = "helm"
	kustomizeSource = "kustomize"
	directorySource = "directory"
)

type helmOptions struct {
	// direct holds the options that go to Helm as they are.
	direct                                       helm.Options
	valueFiles                                   []string
	ignoreMissingValueFiles                      bool
	values, valuesObject                         string
	parameters, stringParameters, fileParameters map[string]string
}

type kustomizeOptions struct {
	namePrefix, nameSuffix, namespace string
	images                            []string
	replicas                          map[string]string
	patches                           []types.Patch
	components                        []string
	ignoreMissingComponents           bool

	labels, annotations                         map[string]string
	forceLabels, forceAnnotations               bool
	labelWithoutSelector, labelIncludeTemplates bool
	annotationsEnvsubst                         bool

	kubeVersion string
	apiVersions []string
}

// A nativeOption is one of Argo CD's own source options, as a parameter.
type nativeOption struct {
	name string
	form
	help string
}

// table lists the native options, each bound to its field in p.
func (p *Parameters) table() []nativeOption {
	h, k, d := &p.helm, &p.kustomize, &p.directory
	return []nativeOption{
		{"helm.releaseName", text(&h.direct.ReleaseName), "The release's name. Without it, the app's name."},
		{"helm.namespace", text(&h.direct.Namespace), "The release's namespace. Without it, the app's destination."},
		{"helm.valueFiles", list(&h.valueFiles, ownFile),
			"Values files or, from Argo CD 3.4, globs: from the app's folder, or from the repository's root after a leading /."},
		{"helm.ignoreMissingValueFiles", flag(&h.ignoreMissingValueFiles), "Skips values files that do not exist."},
		{"helm.values", yamlText(&h.values), "Values as YAML text. They win over the files."},
		{"helm.valuesObject", yamlText(&h.valuesObject), "Values as YAML text, used in place of helm.values."},
		{"helm.parameters", pairs(&h.parameters, helmKey), "Single values, as with --set."},
		{"helm.stringParameters", pairs(&h.stringParameters, helmKey),
			"Single values that stay strings: those with forceString in a helm block."},
		{"helm.fileParameters", pairs(&h.fileParameters, helmFile), "Single values read from files, as with --set-file."},
		{"helm.skipCrds", flag(&h.direct.SkipCRDs), "Leaves out the chart's crds folder and, unless the option crds is set, Karpenter's CRDs."},
		{"helm.skipTests", flag(&h.direct.SkipTests), "Leaves out the chart's tests."},
		{"helm.skipSchemaValidation", flag(&h.direct.SkipSchemaValidation), "Does not check the values against the chart's schema."},
		{"helm.kubeVersion", text(&h.direct.KubeVersion), "The Kubernetes version that the chart sees. Without it, the cluster's."},
		{"helm.apiVersions", list(&h.direct.APIVersions, anyItem), "The API versions that the chart sees. Without them, the cluster's."},
		{"helm.version", helmVersion(), "Only v3 or v4, which Argo CD takes to mean its installed Helm. The sidecar's Helm is used."},
		{"helm.passCredentials", unsupported("Argo CD gives a plugin no Helm credentials to pass on",
			"Remove it. For private dependencies, mount a repositories.yaml in the sidecar and name it in HELM_REPOSITORY_CONFIG."), ""},

		{"kustomize.namePrefix", text(&k.namePrefix), "Replaces the kustomization's namePrefix."},
		{"kustomize.nameSuffix", text(&k.nameSuffix), "Replaces the kustomization's nameSuffix."},
		{"kustomize.namespace", text(&k.namespace), "Replaces the kustomization's namespace."},
		{"kustomize.images", list(&k.images, anyItem), "Image overrides, as [name=]image[:tag][@digest]."},
		{"kustomize.replicas", pairs(&k.replicas, replicaCount), "Replica counts, by the workload's name."},
		{"kustomize.patches", patches(&k.patches), "A YAML list of patches, applied after the kustomization's own."},
		{"kustomize.components", list(&k.components, anyItem), "Components to add, from the app's folder."},
		{"kustomize.ignoreMissingComponents", flag(&k.ignoreMissingComponents), "Skips components that do not exist, which includes every glob."},
		{"kustomize.commonLabels", pairs(&k.labels, anyPair), "Labels for every object."},
		{"kustomize.forceCommonLabels", flag(&k.forceLabels), "Lets those labels replace the kustomization's."},
		{"kustomize.labelWithoutSelector", flag(&k.labelWithoutSelector), "Keeps those labels out of selectors and templates."},
		{"kustomize.labelIncludeTemplates", flag(&k.labelIncludeTemplates), "With labelWithoutSelector, still puts them in templates."},
		{"kustomize.commonAnnotations", pairs(&k.annotations, anyPair), "Annotations for every object."},
		{"kustomize.forceCommonAnnotations", flag(&k.forceAnnotations), "Lets those annotations replace the kustomization's."},
		{"kustomize.commonAnnotationsEnvsubst", flag(&k.annotationsEnvsubst), "Expands ARGOCD_APP_ variables in those annotations."},
		{"kustomize.kubeVersion", text(&k.kubeVersion), "The Kubernetes version that helmCharts see. Without it, the cluster's."},
		{"kustomize.apiVersions", list(&k.apiVersions, anyItem), "The API versions that helmCharts see. Without them, the cluster's."},
		{"kustomize.version", unsupported("the plugin builds with the one kustomize that is compiled into it",
			"Remove it, and compare the two renders with karpenter-render-preview."), ""},

		{"directory.recurse", flag(&d.Recurse), "Reads subfolders too."},
		{"directory.include", pattern(&d.Include), "Reads only the files whose path matches this glob."},
		{"directory.exclude", pattern(&d.Exclude), "Leaves out the files whose path matches this glob."},
		{"directory.jsonnet", unsupported("the plugin does not evaluate Jsonnet", source.JsonnetFix), ""},
	}
}
