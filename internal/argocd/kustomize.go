package argocd

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

// kustomizeSpec gives what Argo CD would do to the kustomization before it builds.
func (l *loader) kustomizeSpec() *source.Kustomize {
	spec := &source.Kustomize{Edits: l.kustomize.edits(l.Env), Patches: l.kustomize.patches}
	spec.KubeVersion, spec.APIVersions = l.capabilities(l.kustomize.kubeVersion, l.kustomize.apiVersions)
	for _, pattern := range l.kustomize.components {
		spec.Components = append(spec.Components, l.matchComponents(pattern)...)
	}
	return spec
}

// parseBuildOptions reads argocd-cm's kustomize.buildOptions.
func parseBuildOptions(text string) (kustomize.Options, error) {
	flags := pflag.NewFlagSet(buildOptionsVariable, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	helm := flags.Bool("enable-helm", false, "")
	restrictor := flags.String("load-restrictor", "", "")
	// These change nothing here: Argo CD keeps no order, and no function is ever run.
	flags.String("reorder", "", "")
	flags.Bool("enable-alpha-plugins", false, "")
	flags.Bool("enable-exec", false, "")
	flags.Bool("network", false, "")
	// This one names a program in the repo-server's container, not in the sidecar.
	flags.String("helm-command", "", "")
	err := flags.Parse(strings.Fields(text))
	return kustomize.Options{Helm: *helm, Unrestricted: *restrictor == types.LoadRestrictionsNone.String() || *restrictor == "none"}, err
}

// matchComponents expands a glob, as `kustomize edit add component` does. A name that
// matches nothing may be remote, so it is left to the build.
func (l *loader) matchComponents(pattern string) []string {
	full := filepath.Join(l.checkout.app, pattern)
	if !l.checkout.holds(full) {
		l.findings.Add(outside("kustomize.components", pattern))
		return nil
	}
	matches := l.glob("kustomize.components", full)
	if len(matches) == 0 && !l.kustomize.ignoreMissingComponents {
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
