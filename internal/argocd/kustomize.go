package argocd

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/source"
)

// kustomizeSpec gives what Argo CD would do to the kustomization before it builds.
func (l *loader) kustomizeSpec(flags buildOptions) *source.Kustomize {
	spec := &source.Kustomize{
		Edits: l.kustomize.edits(l.Env), Patches: l.kustomize.patches,
		ManagedByLabel: flags.managedByLabel, KubeVersion: flags.kubeVersion, APIVersions: flags.apiVersions,
	}
	kubeVersion, apiVersions := l.capabilities(kustomizeSource, l.kustomize.kubeVersion, l.kustomize.apiVersions)
	if flags.passesCapabilities {
		// Argo CD's flags come after the administrator's: the last version wins, and the API versions add up.
		spec.KubeVersion, spec.APIVersions = cmp.Or(kubeVersion, flags.kubeVersion), slices.Concat(flags.apiVersions, apiVersions)
	}
	for _, pattern := range l.kustomize.components {
		spec.Components = append(spec.Components, l.matchComponents(pattern)...)
	}
	return spec
}

// matchComponents expands a glob, as `kustomize edit add component` does. A name that
// matches nothing may be remote, so it is left to the build.
func (l *loader) matchComponents(pattern string) []string {
	full := filepath.Join(l.checkout.app, pattern)
	if !l.checkout.holds(full) {
		l.findings.Add(outside("kustomize.components", pattern))
		return nil
	}
	// Argo CD looks for the name as it is written, so it skips a glob and a remote component too.
	if _, err := os.Stat(full); err != nil && l.kustomize.ignoreMissingComponents {
		return nil
	}
	matches := l.glob("kustomize.components", full)
	if len(matches) == 0 {
		return []string{pattern}
	}
	for i, match := range matches {
		matches[i] = l.checkout.show(match)
	}
	return matches
}

// edits lists the `kustomize edit` commands that Argo CD runs. Each has -- before the user's text.
func (k kustomizeOptions) edits(env Environment) [][]string {
	var commands [][]string
	add := func(command string, args ...string) {
		if strings.Join(args, "") != "" {
			commands = append(commands, slices.Concat(strings.Fields(command), []string{"--"}, args))
		}
	}
	same := func(text string) string { return text }

	add("set nameprefix", k.namePrefix)
	add("set namesuffix", k.nameSuffix)
	add("set namespace", k.namespace)
	var images []string
	for _, image := range k.images {
		images = append(images, env.expand(image))
	}
	add("set image", images...)
	add("set replicas", joinPairs(k.replicas, "=", same)...)
	add(fmt.Sprintf("add label --force=%t --without-selector=%t --include-templates=%t",
		k.forceLabels, k.labelWithoutSelector, k.labelIncludeTemplates), joinPairs(k.labels, ":", env.expand)...)
	annotation := same
	if k.annotationsEnvsubst {
		annotation = env.expand
	}
	add(fmt.Sprintf("add annotation --force=%t", k.forceAnnotations), joinPairs(k.annotations, ":", annotation)...)
	return commands
}

func joinPairs(pairs map[string]string, separator string, value func(string) string) []string {
	var joined []string
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		joined = append(joined, key+separator+value(pairs[key]))
	}
	return joined
}
