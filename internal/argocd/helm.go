package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// chartOptions gives what Argo CD would pass to `helm template`.
func (l *loader) chartOptions() helm.Options {
	opts := l.inlineChartOptions()
	opts.ValueFiles = l.valueFiles()
	opts.SetFile = map[string]string{}
	for key, name := range l.helm.fileParameters {
		opts.SetFile[key], _ = l.helmFile("helm.fileParameters", l.Env.expand(name), false)
	}
	return opts
}

// inlineChartOptions gives those of the options that name no file.
func (l *loader) inlineChartOptions() helm.Options {
	h := l.helm
	opts := h.direct
	opts.ReleaseName = cmp.Or(opts.ReleaseName, l.Env.appName())
	opts.Namespace = cmp.Or(opts.Namespace, l.Env.namespace())
	opts.KubeVersion, opts.APIVersions = l.capabilities(helmSource, opts.KubeVersion, opts.APIVersions)
	opts.Values = cmp.Or(h.valuesObject, h.values)
	opts.Set, opts.SetString = l.assignments(h.parameters), l.assignments(h.stringParameters)
	opts.Offline = l.Offline
	return opts
}

// capabilities fills in what the parameters leave to the destination cluster.
func (l *loader) capabilities(kind, kubeVersion string, apiVersions []string) (string, []string) {
	if len(apiVersions) == 0 {
		apiVersions = splitList(l.Env("KUBE_API_VERSIONS"))
	}
	kubeVersion = cmp.Or(kubeVersion, l.Env("KUBE_VERSION"))
	if kubeVersion == "" || l.host.before31 {
		// EKS reports its minor version as 31+.
		return strings.ReplaceAll(kubeVersion, "+", ""), apiVersions
	}
	numbers, err := version.ParseGeneric(kubeVersion)
	if err != nil {
		l.findings.Add(about(kind+".kubeVersion", finding.InvalidOption,
			fmt.Sprintf("%q is not a Kubernetes version.", kubeVersion), "Give one such as 1.33 or 1.33.1."))
		return "", apiVersions
	}
	return numbers.String(), apiVersions
}

var commaWithEscape = regexp.MustCompile(`\\?,`)

// assignments escapes commas as Argo CD does: all of them, unless the value is a {list}.
func (l *loader) assignments(values map[string]string) []string {
	var assignments []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := l.Env.expand(values[key])
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = commaWithEscape.ReplaceAllLiteralString(value, `\,`)
		}
		assignments = append(assignments, key+"="+value)
	}
	return assignments
}

// helmFile returns the path or URL that Helm may read for a name in a parameter.
func (l *loader) helmFile(parameter, name string, optional bool) (string, bool) {
	if helm.IsURL(name) {
		return name, l.mayDownload(parameter, name)
	}
	path, inside := l.checkout.resolve(name)
	if !inside {
		l.findings.Add(outside(parameter, name))
		return "", false
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if !optional {
			l.findings.Add(about(parameter, finding.InvalidOption, fmt.Sprintf("The repository has no file %s.", name),
				"Give its path from the app's folder, or from the repository's root after a leading /."))
		}
		return "", false
	}
	return path, true
}

// mayDownload names only the scheme, since a URL can hold a token and the message is shown on the app.
func (l *loader) mayDownload(parameter, url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), ":")
	allowed := !l.Offline && slices.Contains(splitList(strings.ToLower(l.Env(schemesVariable))), scheme)
	if !allowed {
		l.findings.Add(about(parameter, finding.UnsupportedOption, fmt.Sprintf("This sidecar does not download values over %s.", scheme),
			fmt.Sprintf("Commit the file, or have the administrator list %s in %s on a sidecar that is not offline.", scheme, schemesVariable)))
	}
	return allowed
}
