package argocd

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
	"github.com/karpenter-render/karpenter-render/internal/source"
	"github.com/karpenter-render/karpenter-render/internal/source/disk"
	"github.com/karpenter-render/karpenter-render/internal/source/helm"
)

const valueFilesParameter = "helm.valueFiles"

// valueFiles returns the paths and URLs that Helm gets as values files.
func (l *loader) valueFiles() []string {
	var files []string
	for _, name := range l.expandValueFiles() {
		if file, ok := l.helmFile(valueFilesParameter, name, l.helm.ignoreMissingValueFiles); ok {
			files = append(files, file)
		}
	}
	return files
}

// expandValueFiles substitutes variables. From Argo CD 3.4 it also expands globs: a file counts
// only at its first place, and not as a match if the list also names it outright.
func (l *loader) expandValueFiles() []string {
	var given []string
	outright := map[string]bool{}
	for _, name := range l.helm.valueFiles {
		name = l.Env.expand(name)
		given, outright[l.identify(name)] = append(given, name), true
	}
	if l.host.valueFiles == asListed {
		return given
	}
	var names []string
	taken := map[string]bool{}
	take := func(name, identity string) {
		if !taken[identity] {
			names, taken[identity] = append(names, name), true
		}
	}
	for _, name := range given {
		var matches []string
		path, inside := l.checkout.resolve(name)
		if inside && strings.ContainsAny(name, "*?[") && !helm.IsURL(name) {
			matches = l.glob(valueFilesParameter, path)
		}
		if len(matches) == 0 || slices.Contains(matches, path) {
			take(name, l.identify(name))
			continue
		}
		for _, match := range matches {
			if !outright[match] {
				take(l.checkout.show(match), match)
			}
		}
	}
	return names
}

// identify gives what Argo CD compares values files by. It follows a link to a file, but not one to a folder on the way.
func (l *loader) identify(name string) string {
	if helm.IsURL(name) {
		return name
	}
	path, _ := l.checkout.resolve(name)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return disk.Real(path)
	}
	return path
}

// compareValueFileRules refuses a chart whose objects depend on a minor version of Argo CD that is not known.
// The spec follows the rule of 3.4, and has been built.
func (l *loader) compareValueFileRules(ctx context.Context, spec source.Spec, options source.Options) error {
	older := loader{App: l.App, Parameters: l.Parameters, checkout: l.checkout, host: host{valueFiles: asListed}}
	chart := *spec.Helm
	chart.ValueFiles = older.valueFiles()
	// An app that fails before 3.4 has no output there to keep.
	if older.findings.Failed() || slices.Equal(slices.Compact(slices.Clone(chart.ValueFiles)), spec.Helm.ValueFiles) {
		return nil
	}
	spec.Helm = &chart
	built, err := source.Open(ctx, []string{l.Dir}, options).Build(ctx, spec)
	same := func(a, b *manifest.Object) bool { return a.Parsed().Root.Equal(b.Parsed().Root) }
	if err != nil || built.Findings.Failed() || slices.EqualFunc(built.Objects, l.objects, same) {
		return err
	}
	l.findings.Add(about(valueFilesParameter, finding.UnknownArgoCDVersion,
		"The values files hold a glob or name a file twice, and the chart renders differently before Argo CD 3.4 and from it. "+
			"Argo CD does not tell a plugin its version, so the plugin could change the app's objects.",
		fmt.Sprintf("List each file once and by name, or have the administrator set %s on the sidecar.", versionVariable)))
	return nil
}
