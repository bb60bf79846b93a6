package argocd

import (
	"path"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// mayNeedWebhook is false only for an adopted source that is known to be past the conversion webhook. An older
// version has the webhook or has yet to pass through it, and a template can become any version.
func (a *adopter) mayNeedWebhook(source string) bool {
	version := statedVersion(a.app.Root.At(source))
	if release.IsExact(version) {
		r, err := release.Parse(version)
		return err != nil || r.Before(release.BetaRemoved)
	}
	matches, err := release.Matching(version)
	return version == "" || err != nil || matches[0].Before(release.BetaRemoved)
}

// statedVersion returns the source's version parameter, or else the version of Karpenter's own chart.
func statedVersion(source *manifest.Node) string {
	for _, p := range source.At("plugin.parameters").Items() {
		if version := p.Get(stringShape).Text(); p.Get("name").Text() == "version" && version != "" {
			return version
		}
	}
	if chart := path.Base(source.Get("chart").Text()); chart == "karpenter" || chart == "karpenter-crd" {
		return source.Get("targetRevision").Text()
	}
	return ""
}

// mayBeOverridden reports whether an ApplicationSet can give an app another version than its template shows.
func (a *adopter) mayBeOverridden() bool {
	for at, n := range a.app.Root.At(a.base + "spec.generators").Walk() {
		if slices.Contains(at, "template") && (n.Key == "plugin" || n.Key == "targetRevision") && !n.Empty() {
			return true
		}
	}
	patch := a.app.Root.At(a.base + "spec.templatePatch").Text()
	return strings.Contains(patch, "plugin") || strings.Contains(patch, "targetRevision")
}

// ignoreCABundles keeps the app in sync when the controller writes its certificate into the
// CRDs that have a conversion webhook. Naming them leaves the app's other CRDs compared in full.
func ignoreCABundles(spec *manifest.Node) {
	const pointer = "/spec/conversion/webhook/clientConfig/caBundle"
	spec.Default("ignoreDifferences", manifest.NewList())
	rules := spec.Get("ignoreDifferences")
	for _, name := range []string{"ec2nodeclasses.karpenter.k8s.aws", "nodeclaims.karpenter.sh", "nodepools.karpenter.sh"} {
		covers := func(rule *manifest.Node) bool {
			return rule.Get("group").Text() == "apiextensions.k8s.io" && rule.Get("kind").Text() == "CustomResourceDefinition" &&
				(rule.Get("name").Text() == name || !rule.Get("name").Exists()) &&
				slices.ContainsFunc(rule.Get("jsonPointers").Items(), func(p *manifest.Node) bool { return p.Text() == pointer })
		}
		if !slices.ContainsFunc(rules.Items(), covers) {
			rules.Append(manifest.NewMap(
				manifest.NewString("apiextensions.k8s.io").Named("group"),
				manifest.NewString("CustomResourceDefinition").Named("kind"),
				manifest.NewString(name).Named("name"),
				manifest.NewStrings(pointer).Named("jsonPointers"),
			))
		}
	}
}
