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

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

// chartOptions gives what Argo CD would pass to `helm template`.
func (l *loader) chartOptions() helm.Options {
	h := l.helm
	opts := h.direct
	opts.ReleaseName = cmp.Or(opts.ReleaseName, l.Env.appName())
	opts.Namespace = cmp.Or(opts.Namespace, l.Env.namespace())
	opts.KubeVersion, opts.APIVersions = l.capabilities(opts.KubeVersion, opts.APIVersions)
	opts.Values = cmp.Or(h.valuesObject, h.values)
	opts.Set, opts.SetString = l.assignments(h.parameters), l.assignments(h.stringParameters)
	opts.Offline = l.Offline

	for _, name := range l.expandValueFiles() {
		if file, ok := l.helmFile("helm.valueFiles", name, h.ignoreMissingValueFiles); ok {
			opts.ValueFiles = append(opts.ValueFiles, file)
		}
	}
	opts.SetFile = map[string]string{}
	for key, name := range h.fileParameters {
		opts.SetFile[key], _ = l.helmFile("helm.fileParameters", l.Env.expand(name), false)
	}
	return opts
}

// capabilities fills in what the parameters leave to the destination cluster.
func (l *loader) capabilities(kubeVersion string, apiVersions []string) (string, []string) {
	if len(apiVersions) == 0 {
		apiVersions = splitList(l.Env("KUBE_API_VERSIONS"))
	}
	// EKS reports its minor version as 31+.
	return strings.ReplaceAll(cmp.Or(kubeVersion, l.Env("KUBE_VERSION")), "+", ""), apiVersions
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

// expandValueFiles substitutes variables, then globs as Argo CD does from 3.4: a
// match counts once, and not at all if the list also names it outright.
func (l *loader) expandValueFiles() []string {
	var given, names []string
	taken := map[string]bool{}
	for _, name := range l.helm.valueFiles {
		name = l.Env.expand(name)
		path, _ := l.checkout.resolve(name)
		given, taken[path] = append(given, name), true
	}
	for _, name := range given {
		var matches []string
		path, inside := l.checkout.resolve(name)
		if inside && strings.ContainsAny(name, "*?[") && !helm.IsURL(name) && !l.Env.isVersion2() {
			matches = l.glob("helm.valueFiles", path)
		}
		if len(matches) == 0 || slices.Contains(matches, path) {
			names = append(names, name)
			continue
		}
		for _, match := range matches {
			if !taken[match] {
				names, taken[match] = append(names, l.checkout.show(match)), true
			}
		}
	}
	return names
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
