package cluster

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/karpenter/release"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A Pin is a place that sets Karpenter's version.
type Pin struct {
	// Version is a release without its v, or a constraint.
	Version string `json:"version"`
	// Source is the kind of place, such as HelmRelease or image.
	Source string `json:"source"`
	finding.Position
	// IsCRDs marks the version of the chart karpenter-crd.
	IsCRDs bool `json:"-"`
	// Digest is that of the chart or the image, if one is written beside the version.
	Digest string `json:"-"`
}

// decisive returns the pins that say what runs where they disagree: the repository's own declaration, else all but those of the CRDs.
func decisive(pins []Pin) []Pin {
	for _, isWeaker := range []func(Pin) bool{
		func(pin Pin) bool { return pin.Source != config.ClustersKind },
		func(pin Pin) bool { return pin.IsCRDs },
	} {
		stronger := slices.DeleteFunc(slices.Clone(pins), isWeaker)
		if _, agreed := Agreed(pins); !agreed && len(stronger) > 0 {
			pins = stronger
		}
	}
	return pins
}

// ReadPin reads a version or a constraint. It is not ok for any other value, such as a variable.
func ReadPin(version *manifest.Node, source string) (pin Pin, ok bool) {
	text := strings.TrimPrefix(strings.TrimSpace(version.Spelt()), "v")
	text, digest, _ := strings.Cut(text, "@")
	if _, err := semver.NewConstraint(text); err != nil || text == "" {
		return Pin{}, false
	}
	return Pin{Version: text, Source: source, Position: version.Position, Digest: digest}, true
}

// ChartSource reads the chart, its repository and its version from a map that installs one. Flux,
// Argo CD, helmfile, kustomize and Terraform use slightly different keys for them.
func ChartSource(m *manifest.Node) (chart, repository string, version *manifest.Node) {
	chart = cmp.Or(m.Get("chart").Text(), m.At("chart.spec.chart").Text(), m.At("chart.name").Text())
	repository = cmp.Or(m.Get("repository"), m.Get("repo"), m.Get("repoURL"), m.Get("url")).Text()
	// Flux puts semver before tag (source-controller v1.9.1, api/v1/ocirepository_types.go).
	version = cmp.Or(m.At("chart.spec.version"), m.At("chart.version"), m.Get("chart_version"), m.Get("targetRevision"),
		m.At("ref.semver"), m.At("ref.tag"), m.Get("version"))
	return chart, repository, version
}

// IsControllerChart reports whether a chart is the AWS provider's, from a registry. Azure's has the
// same name, and a local folder of that name may only wrap it.
func IsControllerChart(chart, repository string) bool {
	return path.Base(chart) == "karpenter" && !IsLocalChart(chart, repository) && !strings.Contains(chart+repository, "mcr.microsoft.com")
}

// IsLocalChart reports whether a chart is a folder of the repository.
func IsLocalChart(chart, repository string) bool {
	return strings.HasPrefix(chart, ".") || strings.HasPrefix(chart, "charts/") || strings.HasPrefix(chart, "${path.") ||
		strings.HasPrefix(repository, "file://")
}

// chartPins returns the versions at which Flux and Argo CD objects install the controller's chart.
func chartPins(objects []*manifest.Object) []Pin {
	var pins []Pin
	for _, o := range objects {
		for _, m := range chartSources(o) {
			chart, repository, version := ChartSource(m)
			if chart == "" && strings.HasPrefix(repository, "oci://") {
				chart = path.Base(repository)
			}
			if pin, ok := ReadPin(version, o.Kind()); ok && IsControllerChart(chart, repository) {
				pins = append(pins, pin)
			}
		}
	}
	return pins
}

func chartSources(o *manifest.Object) []*manifest.Node {
	switch kind := o.Kind(); {
	case o.Fragment:
	case strings.HasSuffix(o.Group(), "fluxcd.io") && (kind == "HelmRelease" || kind == "HelmChart" || kind == "OCIRepository"):
		return []*manifest.Node{o.Root.Get("spec")}
	case o.Group() == "argoproj.io" && kind == "Application":
		return append(slices.Clone(o.Root.At("spec.sources").Items()), o.Root.At("spec.source"))
	}
	return nil
}

// Agreed returns the newest release that meets every pin.
func Agreed(pins []Pin) (agreed release.Release, ok bool) {
	if len(pins) == 0 {
		return release.Release{}, false
	}
	if r, err := release.Parse(pins[0].Version); err == nil && release.IsExact(pins[0].Version) {
		isOther := func(pin Pin) bool { return pin.Version != pins[0].Version && !r.Satisfies(pin.Version) }
		if slices.ContainsFunc(pins, isOther) {
			return release.Release{}, false
		}
		if r.Known() {
			return r, true
		}
	}
	candidates := append(release.All(), PinnedReleases(pins)...)
	slices.SortFunc(candidates, release.Release.Compare)
	for _, r := range slices.Backward(candidates) {
		if !slices.ContainsFunc(pins, func(pin Pin) bool { return !r.Satisfies(pin.Version) }) {
			return r, true
		}
	}
	return release.Release{}, false
}

// PinnedReleases returns the releases that the pins stand for, oldest first.
func PinnedReleases(pins []Pin) []release.Release {
	var releases []release.Release
	for _, pin := range pins {
		if r, err := release.Resolve(pin.Version); err == nil {
			releases = append(releases, r)
		}
	}
	slices.SortFunc(releases, release.Release.Compare)
	return slices.Compact(releases)
}

// Disagreement gives one finding if no single release meets all of a cluster's pins, at the first
// that differs from the newest.
func Disagreement(pins []Pin) finding.List {
	var versions []string
	for _, pin := range pins {
		if !slices.Contains(versions, pin.Version) {
			versions = append(versions, pin.Version)
		}
	}
	if _, agreed := Agreed(pins); agreed || len(versions) < 2 {
		return nil
	}
	odd, effect := pins[0], "Its controller may not read its CRDs or its objects."
	fix := "Give its controller, CRDs and manifests one version. If these are several clusters, check each one's folder."
	if pinned := PinnedReleases(pins); len(pinned) > 0 {
		newest := pinned[len(pinned)-1]
		odd = pins[slices.IndexFunc(pins, func(pin Pin) bool { return !newest.Satisfies(pin.Version) })]
		if crds, err := release.Resolve(odd.Version); err == nil && odd.IsCRDs && crds.Line() != newest.Line() {
			effect = "The CRDs are older than the controller, and may refuse the NodeClaims that it writes, so that no node is launched."
			fix = fmt.Sprintf("Apply the CRDs of %s first: move the chart karpenter-crd to that version.", newest)
			if crds.Before(release.InclusiveBounds) && newest.AtLeast(release.InclusiveBounds) {
				effect += fmt.Sprintf(" From %s it writes Gt and Lt as Gte and Lte, which these CRDs lack.", release.InclusiveBounds)
			}
		}
	}
	message := fmt.Sprintf("One cluster is given several Karpenter versions: %s. %s", strings.Join(versions, ", "), effect)
	return finding.List{finding.PinsDisagree.New(message, fix).At(odd.Position)}
}
