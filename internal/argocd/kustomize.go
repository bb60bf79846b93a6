package argocd

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kustomize/v5/commands/edit"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/karpenter-render/karpenter-render/internal/source/kustomize"
)

func (l *loader) loadKustomization() error {
	opts, err := parseBuildOptions(l.Env(buildOptionsVariable))
	if err != nil {
		return fmt.Errorf("reading %s: %w", buildOptionsVariable, err)
	}
	opts.Root, opts.Offline = l.checkout.root, l.Offline
	opts.KubeVersion, opts.APIVersions = l.capabilities(l.kustomize.kubeVersion, l.kustomize.apiVersions)
	if l.source == kustomizeSource {
		opts.Edit = l.editKustomization
	}
	l.objects, err = kustomize.Kustomization(l.Dir, opts)
	if failure, ok := errors.AsType[*kustomize.Error](err); ok {
		l.findings.Add(failure.Finding)
		return nil
	}
	return err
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

// editKustomization does in memory what Argo CD does to the file before it builds.
func (l *loader) editKustomization(k *types.Kustomization) error {
	if err := runEdits(k, l.kustomize.edits(l.Env)); err != nil {
		return err
	}
	k.Patches = append(k.Patches, l.kustomize.patches...)
	for _, pattern := range l.kustomize.components {
		for _, component := range l.matchComponents(pattern) {
			if !slices.Contains(k.Components, component) {
				k.Components = append(k.Components, component)
			}
		}
	}
	return nil
}

// matchComponents expands a glob, as `kustomize edit add component` does. A name that
// matches nothing may be remote, so the build judges it.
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
	add(fmt.Sprintf("add label --force=%t --without-selector=%t --include-templates=%t", k.forceLabels, k.labelWithoutSelector, k.labelIncludeTemplates),
		joinPairs(k.labels, ":", env.expand)...)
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

// runEdits applies kustomize's own edit commands in memory, so that their rules
// for merging images and labels hold exactly.
func runEdits(k *types.Kustomization, commands [][]string) error {
	if len(commands) == 0 {
		return nil
	}
	files, name := filesys.MakeFsInMemory(), konfig.DefaultKustomizationFileName()
	data, err := yaml.Marshal(k)
	if err == nil {
		err = files.WriteFile(name, data)
	}
	if err != nil {
		return err
	}
	tools := provider.NewDefaultDepProvider()
	for _, args := range commands {
		cmd := edit.NewCmdEdit(files, tools.GetFieldValidator(), tools.GetResourceFactory(), io.Discard)
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs(args)
		if err := cmd.Execute(); err != nil {
			return fmt.Errorf("kustomize edit %s %s: %w", args[0], args[1], err)
		}
	}
	if data, err = files.ReadFile(name); err != nil {
		return err
	}
	*k = types.Kustomization{}
	return k.Unmarshal(data)
}
